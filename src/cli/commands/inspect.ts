import type { Command } from 'commander';
import { UserError } from '../../errors/user-error.js';
import type {
  CrawlChoice,
  UrlFilter,
  UrlInspection,
  UrlList,
  UrlOverview,
  UrlRecord,
} from '../../model/crawl-views.js';
import { readableUrl } from '../../text/readable-url.js';
import { outcomeWords, retryWords } from '../../text/url-wording.js';
import { byteSize, counted, grouped, localTime, shortened } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { crawlOption } from '../crawl-option.js';
import { commaList, wholeNumber } from '../option-values.js';
import { crawlHeading, itemLines, reasonTable } from '../print/crawl-wording.js';
import { facts } from '../print/facts.js';
import { table } from '../print/table.js';

interface InspectOptions extends UrlFilter {
  crawl?: CrawlChoice;
  urls?: boolean;
}

const EVERY_URL = 2 ** 31;

function wordNotes({ reason, landing, retries, redirectedFrom }: UrlRecord): string {
  const notes = [
    reason,
    landing && `then ${outcomeWords(landing)}`,
    retryWords(retries),
    redirectedFrom && `redirected from ${redirectedFrom}`,
  ];
  return readableUrl(notes.filter(Boolean).join('; '));
}

function wordFetch({ fetchedAt, milliseconds, bytes, attempts }: UrlRecord): string | null {
  if (fetchedAt === null) return null;
  const size = bytes === null ? '' : `, ${byteSize(bytes)}`;
  return `${localTime(fetchedAt)}${size} in ${grouped(milliseconds ?? 0)} ms${attempts > 1 ? `, at try ${attempts}` : ''}`;
}

function urlLines(inspection: UrlInspection): string[] {
  const { url, record, verdict, explanation, callback, trail, redirects, items, similar } = inspection;
  const under = (label: string, values: readonly string[]): [string, string][] =>
    values.map((value, index) => [index === 0 ? label : '', readableUrl(value)]);
  const wasRead = (redirects.at(-1) ?? record)?.result === 'done';
  return [
    ...crawlHeading(inspection),
    ...facts([
      ['URL', readableUrl(url)],
      [
        'Result',
        record ? outcomeWords(record) : `${verdict?.wanted === false ? 'not wanted' : 'never reached'}: ${explanation}`,
      ],
      ...under('Then', redirects.map(outcomeWords)),
      ['Fetched', record && wordFetch(record)],
      ...under('Retried after', record?.retries ?? []),
      ['Redirected from', record?.redirectedFrom ? readableUrl(record.redirectedFrom) : null],
      ['Referrer', record && readableUrl(record.referrer ?? 'none; the definition names it')],
      ...under('Reached by', trail.length > 1 ? trail : []),
      ['Callback', wasRead && (callback ?? 'none')],
      ['Items', wasRead && grouped(items.length)],
      ...under('Similar', similar),
    ]),
    ...items.flatMap((item) => ['', ...itemLines(item)]),
  ];
}

function listLines(list: UrlList, offset: number): string[] {
  const { total, urls } = list;
  const rows = urls.map((record) => [
    record.result,
    record.status,
    record.items,
    shortened(readableUrl(record.url), 200),
    wordNotes(record),
  ]);
  const next = offset + urls.length;
  const count = counted(total, 'URL');
  return [
    ...crawlHeading(list),
    ...(rows.length > 0 ? [...table(['RESULT', 'STATUS', 'ITEMS', 'URL', 'REASON'], rows), ''] : []),
    next < total ? `${grouped(urls.length)} of ${count}; --offset ${next} shows the next` : count,
  ];
}

function overviewLines(overview: UrlOverview): string[] {
  const command = `crawlctl inspect ${overview.project} ${overview.spider}`;
  const hints = facts([
    ['List some:', `${command} --status errors`],
    ['Look at one:', `${command} URL`],
  ]);
  return [...crawlHeading(overview), ...reasonTable(overview.totals), '', ...hints];
}

export function register(program: Command): void {
  subcommand(program, 'inspect <project> <spider> [url]', "what became of a URL and why, or a crawl's URLs by status", [
    'crawlctl inspect news bbc',
    'crawlctl inspect news bbc https://news.example/articles/1',
    'crawlctl inspect news bbc --status 404,5xx --urls',
  ])
    .option(
      '--status <list>',
      'queued, done, redirected, skipped, refused, failed, junk, blank, ignored, errors, retried, 404, 5xx',
      commaList,
    )
    .option('--match <text>', 'list those with these words in the URL or the reason')
    .option('--limit <n>', 'list this many (default: 50, or all with --urls)', wholeNumber)
    .option('--offset <n>', 'skip this many first', wholeNumber)
    .option('--urls', 'print only the URLs, one a line')
    .addOption(crawlOption())
    .action((project: string, spider: string, url: string | undefined, options: InspectOptions, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { crawl, urls: isBare, status, match, offset } = options;
        const filter = { status, match, offset, limit: options.limit ?? (isBare ? EVERY_URL : undefined) };
        const query = { project, spider, crawl };
        const wantsList = Object.values(filter).some((value) => value !== undefined);
        if (url !== undefined) {
          if (wantsList) throw new UserError('give either a URL or the options of a list; --match finds parts of URLs');
          const { inspectUrl } = await import('../../app/inspect/inspect-url.js');
          const inspection = await inspectUrl(workspace, store, { ...query, url });
          return print(inspection, () => urlLines(inspection));
        }
        const { urlList, urlOverview } = await import('../../app/inspect/crawl-urls.js');
        if (!wantsList) {
          const overview = await urlOverview(workspace, store, query);
          return print(overview, () => overviewLines(overview));
        }
        const list = await urlList(workspace, store, { ...query, ...filter });
        print(list, () => (isBare ? list.urls.map((record) => record.url) : listLines(list, filter.offset ?? 0)));
      }),
    );
}
