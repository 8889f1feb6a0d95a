import type { Command } from 'commander';
import { projectsToShow } from '../../app/definitions/known-projects.js';
import { type PruneRequest, prune, pruneLogs, retentionFromEnvironment } from '../../app/operate/prune.js';
import { recordDeadRuns } from '../../app/run/record/dead-runs.js';
import { isDiskFull } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import { parseRetention } from '../../text/duration.js';
import { counted } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';

interface PruneOptions {
  logs?: string;
  history?: string;
  dryRun?: boolean;
}

async function pruneWorkspace(
  project: string | undefined,
  { logs, history, dryRun = false }: PruneOptions,
  command: Command,
): Promise<void> {
  const requestNow = (): PruneRequest => ({
    ...retentionFromEnvironment(),
    ...(logs !== undefined && { logSeconds: parseRetention(logs, '--logs') }),
    ...(history !== undefined && { historySeconds: parseRetention(history, '--history') }),
    project,
    dryRun,
  });
  // Logs go first, since on a full disk the database cannot be written until they have made room.
  const early = await inWorkspace(command, 'look', async ({ workspace, store }) => {
    await projectsToShow(workspace, store, project);
    return dryRun ? { logFolders: 0, logBytes: 0 } : pruneLogs(workspace, store, requestNow());
  });
  await inWorkspace(command, dryRun ? 'look' : 'amend', async ({ workspace, store, print }) => {
    recordDeadRuns(workspace, store);
    const { runs, ...late } = prune(workspace, store, requestNow());
    const [logFolders, logBytes] = [early.logFolders + late.logFolders, early.logBytes + late.logBytes];
    const pages = (await import('../../app/batches/prune-pages.js')).prunePages(workspace, { project, dryRun });
    const verb = dryRun ? 'Would remove' : 'Removed';
    print({ dryRun, logFolders, logBytes, runs, pages }, () => [
      `${verb} the logs of ${counted(logFolders, 'run')} (${Math.ceil(logBytes / MB)} MB) and the record of ${counted(runs, 'run')}.`,
      ...(pages > 0 ? [`${verb} ${counted(pages, 'stored page')} whose retention has run out.`] : []),
    ]);
  }).catch((error) => {
    if (!isDiskFull(error)) throw error;
    const remedy = "give a shorter --logs, or delete other files; each project's latest logs always stay";
    throw new UserError(
      `removed the logs of ${counted(early.logFolders, 'run')}, but the disk is still full, or failing; ${remedy}`,
    );
  });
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
    .action(pruneWorkspace);
}
