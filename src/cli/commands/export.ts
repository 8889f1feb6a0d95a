import { extname } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SpiderItems } from '../../app/inspect/export-sources.js';
import type { ExportLayout } from '../../app/inspect/write-export.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlChoice } from '../../model/crawl-views.js';
import { EXPORT_FORMATS, type ExportFormat } from '../../model/export-formats.js';
import { parseSince } from '../../text/deadline.js';
import { counted, localTime } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { crawlOption } from '../crawl-option.js';
import { commaList } from '../option-values.js';
import { crawlName } from '../print/crawl-wording.js';
import { asText, printWarnings } from '../print/lines.js';

interface ExportOptions extends Partial<ExportLayout> {
  output?: string;
  crawl?: CrawlChoice;
  all?: boolean;
  since?: string;
  json?: boolean;
}

const FORMATS: Record<string, ExportFormat> = { '.json': 'json', '.csv': 'csv', '.tsv': 'csv', '.parquet': 'parquet' };

function delimiterOf(typed: string): string {
  if (/^(?:tab|\\t|\t)$/i.test(typed)) return '\t';
  if (/^[,;|]$/.test(typed)) return typed;
  throw new InvalidArgumentError('Give one of , ; | or tab');
}

function layoutOf({ format, fields, delimiter, raw, json }: ExportOptions, file: string | null): ExportLayout {
  const name = file?.toLowerCase() ?? '';
  const extension = extname(name.replace(/\.gz$/, ''));
  if (/^\.(?:xlsx?|ods|zip)$/.test(extension)) {
    throw new UserError(`export writes no ${extension} files; name a .csv, .json, .jsonl or .parquet file`);
  }
  const isDocument = json && file === null;
  if (isDocument && format && format !== 'json') throw new UserError(`--json with --format ${format} needs --output`);
  if (format === 'parquet' && file === null && process.stdout.isTTY) {
    throw new UserError('Parquet is not text; name a file with --output');
  }
  return {
    format: format ?? (isDocument ? 'json' : (FORMATS[extension] ?? (delimiter || raw ? 'csv' : 'jsonl'))),
    fields,
    raw,
    gzip: name.endsWith('.gz'),
    delimiter: delimiter ?? (extension === '.tsv' ? '\t' : ','),
  };
}

function origin(project: string, sources: readonly SpiderItems[]): string {
  if (sources.some(({ spider }) => spider === null)) {
    return `the stored pages${sources.length > 1 ? ` and ${counted(sources.length - 1, 'spider')}` : ''} of ${project}`;
  }
  const [only, ...others] = sources;
  if (!only || others.length > 0) return `${counted(sources.length, 'spider')} of ${project}`;
  return `${project}/${only.spider}, ${only.crawl ? crawlName(only.crawl) : 'all published crawls'}`;
}

export function register(program: Command): void {
  subcommand(
    program,
    'export <project> [spider]',
    "write a spider's or a project's items as JSONL, JSON, CSV or Parquet",
    [
      'crawlctl export news bbc -o bbc.csv',
      'crawlctl export news --all -o news.parquet',
      'crawlctl export news --since 7d -o week.jsonl.gz',
    ],
  )
    .option('-o, --output <file>', 'write to this file, compressed if it ends in .gz (default: standard output)')
    .addOption(new Option('-f, --format <format>', "default: the file's, or jsonl").choices(EXPORT_FORMATS))
    .option('--all', "every published crawl, with each URL's newest items: the whole of an incremental spider")
    .option('--since <time>', 'like --all, but only what was published since a date, a moment, or a duration ago')
    .addOption(crawlOption('published'))
    .option('--fields <names>', 'only these fields, in this order', commaList)
    .option('--delimiter <character>', 'between the cells of a CSV row: , ; | or tab', delimiterOf)
    .option('--raw', 'CSV for a program: no cell is cut, no formula escaped, and no byte order mark written')
    .action((project: string, spider: string | undefined, options: ExportOptions, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { planExport } = await import('../../app/inspect/export-sources.js');
        const { writeExport } = await import('../../app/inspect/write-export.js');
        const { exportToFile } = await import('../../app/inspect/export-file.js');
        const { output = '-', crawl, all } = options;
        const file = output === '-' ? null : output;
        const layout = layoutOf(options, file);
        const since = options.since === undefined ? undefined : parseSince(options.since, '--since');
        const { sources, notes } = await planExport(workspace, store, { project, spider, crawl, all, since });
        const { items, warnings } = await (file === null
          ? writeExport(sources, layout, process.stdout)
          : exportToFile(sources, layout, file));
        printWarnings([...notes, ...warnings]);
        const line = `Exported ${counted(items, 'item')} from ${origin(project, sources)}${since === undefined ? '' : ` since ${localTime(since)}`}`;
        const spiders = sources.map((source) => ({ spider: source.spider, crawl: source.crawl }));
        const report = { project, file, format: layout.format, items, spiders, warnings: [...notes, ...warnings] };
        if (file === null) process.stderr.write(asText([line]));
        else print(report, () => [`${line} to ${file}`]);
      }),
    );
}
