import type { Command } from 'commander';
import { inWorkspace, subcommand } from '../command-context.js';
import { printLines } from '../print/lines.js';
import { untilStopped } from '../until-stopped.js';

async function demo({ serve, json }: { serve?: boolean; json?: boolean }, command: Command): Promise<void> {
  const { DEMO_PROJECT } = await import('../../app/demo/samples.js');
  const { startDemo } = await import('../../app/demo/start-demo.js');
  const { nextStepLines, servingLines, siteLines } = await import('../../app/demo/demo-lines.js');
  await inWorkspace(command, serve ? 'look' : 'change', async ({ workspace, store, print }) => {
    const running = await startDemo(workspace);
    const { sites, notices, adaptDefinition } = running;
    try {
      if (serve) {
        const stopped = untilStopped();
        print({ sites, notices }, () => [...siteLines(running), ...servingLines(running, workspace)]);
        await stopped;
        return;
      }
      if (!json) printLines(siteLines(running));
      const { runFleet } = await import('../run-fleet.js');
      const names = sites.map(({ spider }) => spider);
      const request = { project: DEMO_PROJECT, names, adaptDefinition };
      const report = await runFleet(workspace, store, request, { json, yes: true });
      if (!json && report?.exitStatus === 0) printLines(nextStepLines(workspace));
    } finally {
      running.close();
    }
  });
}

export function register(program: Command): void {
  subcommand(program, 'demo', 'serve sample sites on this machine, and crawl them as the project demo', [
    'crawlctl demo',
    'crawlctl demo --serve',
  ])
    .option('--serve', 'only serve the sites, until Ctrl-C, so that `parallel-crawl demo` can be run beside it')
    .action(demo);
}
