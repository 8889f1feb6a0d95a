import type { Command } from 'commander';
import { checkOptions } from '../../app/run/plan/check-options.js';
import { flagOf } from '../../model/run-options.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { addRunFlags, givenFlags } from '../run-flags.js';

export function register(program: Command): void {
  const crawl = subcommand(program, 'crawl <project> <spider>', 'run one spider in the foreground', [
    'crawlctl crawl news bbc',
    'crawlctl crawl news bbc --limit 100',
  ]);
  addRunFlags(crawl, ['limit', 'fresh', 'timeout', 'from', 'builtin', 'quiet']).action(
    async (project: string, spider: string) => {
      const given = givenFlags(crawl);
      const request = checkOptions({ ...given, halt: 'never', tagstring: '' }, flagOf);
      const { runFleet } = await import('../run-fleet.js');
      await inWorkspace(crawl, 'change', async ({ workspace, store }) => {
        await runFleet(workspace, store, { ...request, project, names: [spider] }, { ...given, yes: true });
      });
    },
  );
}
