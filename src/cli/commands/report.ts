import type { Command } from 'commander';
import { morningReport } from '../../app/report/morning-report.js';
import { reportLines } from '../../app/report/report-text.js';
import { parseDuration } from '../../model/duration.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printWarnings } from '../print/lines.js';

const MOST_LISTED = 25;

export function register(program: Command): void {
  subcommand(program, 'report [project]', 'the morning page: what broke, what recovered, and what did not run', [
    'crawlctl report',
    'crawlctl report news --within 8d',
  ])
    .option('--within <duration>', 'a spider with no schedule counts as not run after this long (default: 36h)')
    .option('--all', `list every spider, not the first ${MOST_LISTED} of each kind`)
    .action((project: string | undefined, { within, all }: { within?: string; all?: boolean }, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const expectedWithinMs = within === undefined ? undefined : parseDuration(within, '--within') * 1000;
        const report = await morningReport(workspace, store, { project, expectedWithinMs });
        printWarnings(report.warnings);
        print(report, () => {
          const pages = report.projects.map((page) => reportLines(page, all ? Number.POSITIVE_INFINITY : MOST_LISTED));
          return pages.length > 0
            ? pages.flatMap((lines) => ['', ...lines]).slice(1)
            : ['No projects yet. Try: crawlctl demo'];
        });
      }),
    );
}
