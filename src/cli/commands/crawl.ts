import type { Command } from 'commander';
import { inWorkspace, subcommand } from '../command-context.js';
import { interpretFlags, type RunFlags } from '../run-flags.js';

export function register(program: Command): void {
  subcommand(program, 'crawl <project> <spider>', 'run one spider in the foreground', [
    'crawlctl crawl news bbc',
    'crawlctl crawl news bbc --limit 100',
  ])
    .option('--limit <items>', 'a trial: stop here, and publish nothing')
    .option('--fresh', 'discard its page checkpoint first')
    .option('--timeout <duration>', '0 is none (default: 8h)')
    .option('--from <url-or-file>', 'read its definition from a ScrapAI database')
    .option('--builtin', 'use our crawler, whatever command is configured')
    .option('-q, --quiet', 'print nothing unless it fails')
    .action(async (project: string, spider: string, flags: RunFlags, command: Command) => {
      const { request, manner } = interpretFlags({ ...flags, halt: 'never', tagstring: '' });
      const { runFleet } = await import('../run-fleet.js');
      await inWorkspace(command, 'change', async ({ workspace, store }) => {
        await runFleet(workspace, store, { ...request, project, names: [spider] }, { ...manner, yes: true });
      });
    });
}
