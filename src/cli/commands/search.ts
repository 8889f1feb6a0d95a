import type { Command } from 'commander';
import type { SearchRequest } from '../../app/batches/search-pages.js';
import { parseCount } from '../../fleet/policy/run-settings.js';
import type { PageHit } from '../../model/page-views.js';
import { localTime, shortened } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { joinedByCommas } from '../option-values.js';
import { asText, printWarnings } from '../print/lines.js';

interface SearchFlags {
  project?: string;
  spider?: string;
  listed?: boolean;
  tags?: string;
  any?: boolean;
  semantic?: boolean;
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
  const details = [url, shortened(snippet, 300), about.filter(Boolean).join(' · ')].filter(Boolean);
  return [
    ...(index > 0 ? [''] : []),
    `${index + 1}. ${shortened(title ?? '(no title)', 120)}`,
    ...details.map((line) => `   ${line}`),
  ];
}

function resultLines(results: readonly PageHit[], hint = ''): string[] {
  return results.length > 0 ? results.flatMap(hitLines) : [`No page matches.${hint}`];
}

export function register(program: Command): void {
  subcommand(program, 'search <words...>', "search the text and tags of stored pages and of spiders' items", [
    'crawlctl search interest rates --project news',
    `crawlctl search '"event loop"' --tags python --limit 3`,
    'crawlctl search --semantic why are loans getting dearer',
  ])
    .option('--project <name>', 'only in this project (default: every project)')
    .option('--spider <name>', "only this spider's pages")
    .option('--listed', 'only the pages that batches stored')
    .option('--tags <tags>', 'only pages that have all these tags', joinedByCommas)
    .option('--any', 'pages with any of the words, rather than all')
    .option('--semantic', 'rank by meaning as well as by words, with the model at EMBEDDINGS_URL')
    .option('--include-gone', 'also the pages that are marked gone')
    .option('--limit <pages>', 'show this many', '10')
    .action((words: string[], flags: SearchFlags, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { parseTags } = await import('../../app/batches/page-options.js');
        const query = words.join(' ');
        const request: SearchRequest = {
          ...flags,
          query,
          listedOnly: flags.listed,
          tags: parseTags(flags.tags ?? '', '--tags'),
          limit: parseCount(flags.limit, '--limit'),
          notice: process.stderr.isTTY ? (message) => process.stderr.write(asText([message])) : undefined,
        };
        if (flags.semantic) {
          const { endpointIn } = await import('../../app/semantic-search/endpoint.js');
          const { searchByMeaning } = await import('../../app/semantic-search/search-by-meaning.js');
          const endpoint = endpointIn(process.env);
          const { results, warnings } = await searchByMeaning(workspace, store, { ...request, endpoint });
          printWarnings(warnings);
          return print({ query, results, warnings }, () => resultLines(results));
        }
        const { searchPages } = await import('../../app/batches/search-pages.js');
        const results = await searchPages(workspace, store, request);
        const hint = !flags.any && /\S\s+\S/.test(query) ? ' --any finds pages with some of the words.' : '';
        print({ query, results }, () => resultLines(results, hint));
      }),
    );
}
