import type { Command } from 'commander';
import { projectsToShow } from '../../app/definitions/known-projects.js';
import { parseRetention, prune, retentionFromEnvironment } from '../../app/operate/prune.js';
import { recordDeadRuns } from '../../app/run/record/dead-runs.js';
import { MB } from '../../model/units.js';
import { counted } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';

interface PruneOptions {
  logs?: string;
  history?: string;
  dryRun?: boolean;
}

export function register(program: Command): void {
  subcommand(
    program,
    'prune [project]',
    'remove old logs, run history and expired pages; published data always stays',
    ['crawlctl prune --dry-run', 'crawlctl prune news --logs 7d --history 90d'],
  )
    .option('--logs <duration>', 'keep logs this long, or forever (default: PARALLEL_CRAWL_KEEP_LOGS, or 30d)')
    .option('--history <duration>', 'keep runs this long, or forever (default: PARALLEL_CRAWL_KEEP_HISTORY, or 180d)')
    .option('--dry-run', 'say what would go')
    .action((project: string | undefined, { logs, history, dryRun = false }: PruneOptions, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        await projectsToShow(workspace, store, project);
        recordDeadRuns(workspace, store);
        const pruned = prune(workspace, store, {
          ...retentionFromEnvironment(),
          ...(logs !== undefined && { logSeconds: parseRetention(logs, '--logs') }),
          ...(history !== undefined && { historySeconds: parseRetention(history, '--history') }),
          project,
          dryRun,
        });
        const pages = (await import('../../app/batches/prune-pages.js')).prunePages(workspace, { project, dryRun });
        const verb = dryRun ? 'Would remove' : 'Removed';
        print({ dryRun, ...pruned, pages }, () => [
          `${verb} the logs of ${counted(pruned.logFolders, 'run')} (${Math.ceil(pruned.logBytes / MB)} MB) and the record of ${counted(pruned.runs, 'run')}.`,
          ...(pages > 0 ? [`${verb} ${counted(pages, 'stored page')} whose retention has run out.`] : []),
        ]);
      }),
    );
}
