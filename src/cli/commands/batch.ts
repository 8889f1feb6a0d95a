import type { Command } from 'commander';
import { inWorkspace, subcommand } from '../command-context.js';
import { joinedByCommas } from '../option-values.js';
import { withPaceFlags } from '../page-flags.js';
import type { BatchFlags } from '../run-batch.js';

export function register(program: Command): void {
  const batch = subcommand(program, 'batch [file]', 'fetch and store a list of URLs, one a line; - is standard input', [
    'crawlctl batch urls.txt --tags docs,python --policy 30d',
    'crawlctl batch urls.txt --api http://localhost:8080',
  ])
    .option('--project <name>', 'the project that stores the pages', 'batch')
    .option('--tags <tags>', 'add these tags, between commas, to each page', joinedByCommas)
    .option('--policy <retention>', 'permanent (the default), session_only, or days like 30d; prune applies it')
    .option('--language <codes>', 'skip pages in any other language, such as en or de,fr', joinedByCommas)
    .option('--api <url>', 'have this Crawl4AI RAG server fetch and store the pages')
    .option('--failed-file <file>', 'where to list the URLs that failed', 'failed_urls.txt')
    .option('--name <job>', "the job's name in status and cancel (default: batch- and the file's)")
    .option('--dry-run', 'print the URLs as they were read, and fetch nothing');
  withPaceFlags(batch).action((file: string | undefined, flags: BatchFlags, command: Command) =>
    inWorkspace(command, flags.dryRun ? 'look' : 'change', async (context) =>
      (await import('../run-batch.js')).runBatch(context, file, flags),
    ),
  );
}
