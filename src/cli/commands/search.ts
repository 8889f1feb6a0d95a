import type { Command } from 'commander';
import { parseCount } from '../../fleet/policy/run-settings.js';
import type { PageHit } from '../../model/page-views.js';
import { localTime, shortened } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { joinedByCommas } from '../option-values.js';
import { asText } from '../print/lines.js';

interface SearchFlags {
  project?: string;
  spider?: string;
  listed?: boolean;
  tags?: string;
  any?: boolean;
  includeGone?: boolean;
  limit: string;
}

function hitLines({ project, spider, url, title, tags, fetchedAt, gone, snippet }: PageHit, index: number): string[] {
  const about = [
    spider === null ? project : `${project}/${spider}`,
    localTime(fetchedAt),
    tags.join(', '),
    gone && 'gone',
  ];
  const details = [url, snippet, about.filter(Boolean).join(' · ')].filter(Boolean);
  return [
    ...(index > 0 ? [''] : []),
    `${index + 1}. ${shortened(title ?? '(no title)', 120)}`,
    ...details.map((line) => `   ${line}`),
  ];
}

export function register(program: Command): void {
  subcommand(program, 'search <words...>', "search the text and tags of stored pages and of spiders' items", [
    'crawlctl search interest rates --project news',
    `crawlctl search '"event loop"' --tags python --limit 3`,
  ])
    .option('--project <name>', 'only in this project (default: every project)')
    .option('--spider <name>', "only this spider's pages")
    .option('--listed', 'only the pages that batches stored')
    .option('--tags <tags>', 'only pages that have all these tags', joinedByCommas)
    .option('--any', 'pages with any of the words, rather than all')
    .option('--include-gone', 'also the pages that are marked gone')
    .option('--limit <pages>', 'show this many', '10')
    .action((words: string[], flags: SearchFlags, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { searchPages } = await import('../../app/batches/search-pages.js');
        const { parseTags } = await import('../../app/batches/page-options.js');
        const query = words.join(' ');
        const results = await searchPages(workspace, store, {
          ...flags,
          query,
          listedOnly: flags.listed,
          tags: parseTags(flags.tags ?? '', '--tags'),
          limit: parseCount(flags.limit, '--limit'),
          notice: process.stderr.isTTY ? (message) => process.stderr.write(asText([message])) : undefined,
        });
        const hint = !flags.any && /\S\s+\S/.test(query) ? ' --any finds pages with some of the words.' : '';
        print({ query, results }, () => (results.length > 0 ? results.flatMap(hitLines) : [`No page matches.${hint}`]));
      }),
    );
}
