import type { Command } from 'commander';
import type { CrawlChoice } from '../../model/crawl-views.js';
import type { ItemAnalysis } from '../../model/item-analysis.js';
import { counted, percent, shortened } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { crawlOption } from '../crawl-option.js';
import { crawlHeading, crawlName } from '../print/crawl-wording.js';
import { table } from '../print/table.js';

function analysisLines(analysis: ItemAnalysis): string[] {
  const { project, spider, items, comparedWith, fields, findings, truncated } = analysis;
  if (items === 0) return [...crawlHeading(analysis), `No items; crawlctl inspect ${project} ${spider} says why`];
  const rows = fields.map(({ field, fillRate, earlierFillRate, types, sample }) => [
    ...[shortened(field, 60), percent(fillRate)],
    ...(comparedWith ? [earlierFillRate === null ? null : percent(earlierFillRate)] : []),
    ...[Object.keys(types).join(', ') || null, sample ?? ''],
  ]);
  return [
    ...crawlHeading(analysis),
    `${counted(items, 'item')}${comparedWith ? `, compared with ${crawlName(comparedWith)}` : ''}`,
    '',
    ...table(['FIELD', 'FILLED', ...(comparedWith ? ['BEFORE'] : []), 'TYPE', 'SAMPLE'], rows),
    ...(truncated ? ['The items have more fields than these, which were not looked at.'] : []),
    '',
    findings.length === 0 ? 'No missing fields, mixed types or empty lists.' : counted(findings.length, 'finding'),
    ...findings.map(({ field, message, url }) => `  ${shortened(field, 60)} ${message}${url ? `; see ${url}` : ''}`),
  ];
}

export function register(program: Command): void {
  subcommand(
    program,
    'analyze <project> <spider>',
    'find missing fields, mixed types, empty lists and fill rates that fell',
    ['crawlctl analyze news bbc', 'crawlctl analyze news bbc --crawl trial'],
  )
    .addOption(crawlOption())
    .action((project: string, spider: string, { crawl }: { crawl?: CrawlChoice }, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { analyzeItems } = await import('../../app/inspect/analyze.js');
        const analysis = await analyzeItems(workspace, store, { project, spider, crawl });
        print(analysis, () => analysisLines(analysis));
      }),
    );
}
