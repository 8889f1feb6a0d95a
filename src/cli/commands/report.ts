import type { Command } from 'commander';
import { morningReport } from '../../app/report/morning-report.js';
import { reportLines } from '../../app/report/report-text.js';
import { UserError } from '../../errors/user-error.js';
import type { ProjectReport } from '../../model/fleet-report.js';
import { parseDuration } from '../../text/duration.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printWarnings } from '../print/lines.js';

const MOST_LISTED = 25;

interface Flags {
  within?: string;
  all?: boolean;
  names?: boolean;
  check?: boolean;
}

function namesToRunAgain({ newlyBroken, stillBroken, timingOut, overdue, notRun }: ProjectReport): string[] {
  return [...overdue, ...notRun, ...newlyBroken, ...stillBroken, ...timingOut].map(({ spider }) => spider);
}

export function register(program: Command): void {
  subcommand(program, 'report [project]', 'the morning page: what broke, degraded, recovered or did not run', [
    'crawlctl report',
    'crawlctl report news --within 8d',
    'crawlctl report news --names | parallel-crawl news -a -',
  ])
    .option('--within <duration>', 'a spider with no schedule counts as not run after this long (default: 36h)')
    .option('--all', `list every spider, not the first ${MOST_LISTED} of each kind`)
    .option('--names', 'print only the names of those that are broken or did not run, one a line')
    .option('--check', 'exit 1 if a spider is broken or did not run, a run crashed, or a project cannot be read')
    .action((project: string | undefined, { within, all, names, check }: Flags, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        if (names && project === undefined)
          throw new UserError('--names needs a project: crawlctl report PROJECT --names');
        const expectedWithinMs = within === undefined ? undefined : parseDuration(within, '--within') * 1000;
        const report = await morningReport(workspace, store, { project, expectedWithinMs });
        printWarnings(report.warnings);
        const wanting = report.projects.flatMap(namesToRunAgain);
        const isWell = report.projects.length > 0 && wanting.length + report.warnings.length === 0;
        if (check && !isWell) process.exitCode = 1;
        if (names) return print({ names: wanting }, () => wanting);
        print(report, () => {
          const pages = report.projects.map((page) => reportLines(page, all ? Number.POSITIVE_INFINITY : MOST_LISTED));
          return pages.length > 0
            ? pages.flatMap((lines) => ['', ...lines]).slice(1)
            : ['No projects yet. Try: crawlctl demo'];
        });
      }),
    );
}
