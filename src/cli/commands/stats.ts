import type { Command } from 'commander';
import type { CrawlChoice, SpiderOverview, SpiderStats } from '../../model/crawl-views.js';
import { formatDuration } from '../../text/duration.js';
import { byteSize, counted, grouped, localTime } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { crawlOption } from '../crawl-option.js';
import { crawlHeading, crawlName, crawlState, reasonTable } from '../print/crawl-wording.js';
import { facts } from '../print/facts.js';
import { printWarnings } from '../print/lines.js';
import { storedPageLines } from '../print/stored-pages.js';
import { table } from '../print/table.js';

const SHOWN_CRAWLS = 10;

function fleetLines(spiders: readonly SpiderOverview[]): string[] {
  if (spiders.length === 0) return ['No crawls yet. Run some with: parallel-crawl PROJECT'];
  const sum = (key: 'pages' | 'items' | 'diskBytes'): number =>
    spiders.reduce((total, spider) => total + (spider[key] ?? 0), 0);
  const rows = spiders.map(({ project, spider, crawl, pages, items, errors, diskBytes }) => [
    ...[`${project}/${spider}`, crawlState(crawl), localTime(crawl.startedAt)],
    ...[pages, items, errors, byteSize(diskBytes)],
  ]);
  const totals = [counted(sum('pages'), 'page'), counted(sum('items'), 'item'), byteSize(sum('diskBytes'))];
  return [
    ...table(['SPIDER', 'CRAWL', 'STARTED', 'PAGES', 'ITEMS', 'ERRORS', 'DISK'], rows),
    '',
    `${counted(spiders.length, 'spider')}: ${totals.join(', ')} on disk`,
  ];
}

function spiderLines(stats: SpiderStats): string[] {
  const { crawl, pages, items, errors, totals, history, lastPublished, diskBytes } = stats;
  const seconds = (Date.parse(crawl.updatedAt) - Date.parse(crawl.startedAt)) / 1000;
  const mean = totals?.meanMilliseconds ?? null;
  const past = history
    .slice(0, SHOWN_CRAWLS)
    .map((one) => [
      ...[one.id, crawlState(one), localTime(one.startedAt)],
      ...[one.counts?.pages ?? null, one.counts?.items ?? null, one.file],
    ]);
  return [
    ...crawlHeading(stats),
    ...facts([
      ['Pages', pages !== null && `${grouped(pages)}, with ${counted(errors ?? 0, 'error')}`],
      ['Items', items !== null && `${grouped(items)}${crawl.counts?.incremental ? ' new' : ''}`],
      [
        'Changes',
        crawl.changes &&
          Object.entries(crawl.changes)
            .map(([kind, count]) => `${grouped(count)} ${kind === 'notRead' ? 'not read' : kind}`)
            .join(', '),
      ],
      ['Time', mean !== null && `${formatDuration(seconds)}; a page took ${grouped(mean)} ms on average`],
      ['Downloaded', totals && byteSize(totals.bytes)],
      ['Published', crawl.state !== 'published' && (lastPublished ? crawlName(lastPublished) : 'nothing yet')],
      ['On disk', byteSize(diskBytes)],
    ]),
    ...(totals ? ['', ...reasonTable(totals)] : []),
    '',
    ...table(['CRAWL', 'STATE', 'STARTED', 'PAGES', 'ITEMS', 'FILE'], past),
  ];
}

export function register(program: Command): void {
  subcommand(program, 'stats [project] [spider]', "pages, items, errors and disk use, or one spider's crawls", [
    'crawlctl stats',
    'crawlctl stats news bbc',
  ])
    .addOption(crawlOption())
    .action(
      (project: string | undefined, spider: string | undefined, { crawl }: { crawl?: CrawlChoice }, command: Command) =>
        inWorkspace(command, 'look', async ({ workspace, store, print }) => {
          const { fleetStats, spiderStats } = await import('../../app/inspect/stats.js');
          if (project !== undefined && spider !== undefined) {
            const stats = await spiderStats(workspace, store, { project, spider, crawl });
            return print(stats, () => spiderLines(stats));
          }
          const stats = await fleetStats(workspace, store, { project, crawl });
          printWarnings(stats.warnings);
          const stored = storedPageLines(stats.storedPages);
          const crawls = stats.spiders.length === 0 && stored.length > 0 ? [] : fleetLines(stats.spiders);
          print(stats, () => [...crawls, ...(crawls.length > 0 && stored.length > 0 ? [''] : []), ...stored]);
        }),
    );
}
