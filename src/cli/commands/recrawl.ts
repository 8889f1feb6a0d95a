import type { Command } from 'commander';
import { inWorkspace, subcommand } from '../command-context.js';
import { joinedByCommas } from '../option-values.js';
import { withPaceFlags } from '../page-flags.js';
import type { RecrawlFlags } from '../run-recrawl.js';

export function register(program: Command): void {
  const recrawl = subcommand(program, 'recrawl', "fetch stored pages again, stalest first: batches' and spiders'", [
    'crawlctl recrawl --older-than 30d --limit 500',
    'crawlctl recrawl --tags docs --dry-run',
  ])
    .option('--all', 'every page')
    .option('--url <urls...>', 'these pages')
    .option('--policy <retention>', 'listed pages with this retention policy')
    .option('--tags <tags>', 'pages that have all these tags', joinedByCommas)
    .option('--match <text>', 'pages whose URL contains this; * stands for anything')
    .option('--older-than <duration>', 'pages last fetched longer ago than this, such as 7d')
    .option('--limit <pages>', 'only this many of the stalest')
    .option('--project <name>', 'only in this project (default: every project)')
    .option('--spider <name>', "only this spider's pages")
    .option('--listed', 'only the pages that batches stored')
    .option('--include-gone', 'also the pages that are marked gone')
    .option('--dry-run', 'list the pages, and fetch nothing')
    .option('-y, --yes', 'do not ask');
  withPaceFlags(recrawl).action((flags: RecrawlFlags, command: Command) =>
    inWorkspace(command, flags.dryRun ? 'look' : 'change', async (context) =>
      (await import('../run-recrawl.js')).runRecrawl(context, flags),
    ),
  );
}
