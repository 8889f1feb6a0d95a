import type { Command } from 'commander';
import type { ImportReport } from '../../app/definitions/import-definitions.js';
import { checkedName } from '../../text/names.js';
import { counted, listed } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printLeftOut } from '../print/left-out.js';
import { printWarnings } from '../print/lines.js';

const HEADINGS = { added: 'Added', updated: 'Updated', unchanged: 'Unchanged:' };

function reportLines(project: string, { spiders }: ImportReport): string[] {
  return Object.entries(HEADINGS).flatMap(([outcome, heading]) => {
    const names = spiders.filter((spider) => spider.outcome === outcome).map(({ name }) => name);
    return names.length > 0 ? `${heading} ${counted(names.length, 'spider')} in ${project} (${listed(names)})` : [];
  });
}

export function register(program: Command): void {
  subcommand(
    program,
    'import <project> <file...>',
    'store definitions from JSON, a CSV of sites or a ScrapAI database',
    [
      'crawlctl import news spiders/*.json',
      'crawlctl import news sites.csv',
      'crawlctl import news scrapai.db',
      'crawlctl import news postgresql://reader@db.example/scrapai --from-project default',
    ],
  )
    .option('--from-project <name>', 'the project to take from a ScrapAI database (default: the same name)')
    .action((typed: string, files: string[], { fromProject }: { fromProject?: string }, command: Command) =>
      inWorkspace(command, 'change', async ({ workspace, store, print }) => {
        const { importFiles } = await import('../../app/definitions/import-definitions.js');
        const project = checkedName('project', typed);
        const report = await importFiles(workspace, store, project, files, { base: process.cwd(), fromProject });
        printWarnings(report.warnings);
        printLeftOut(report.errors);
        print({ project, ...report }, () => reportLines(project, report));
      }),
    );
}
