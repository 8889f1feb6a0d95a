import type { Command } from 'commander';
import { listRuns, runDetail } from '../../app/operate/view-runs.js';
import { parseCount } from '../../fleet/policy/run-settings.js';
import { isRunId } from '../../model/runs.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { hookTable, jobTable, resumeHints, runTable, warningLines } from '../print/run-tables.js';

export function register(program: Command): void {
  subcommand(program, 'runs [project-or-run]', "list runs, newest first, or show one run's jobs", [
    'crawlctl runs news',
    'crawlctl runs 20260304-021500-7f3a',
  ])
    .option('--limit <n>', 'how many runs', '20')
    .action((target: string | undefined, options: { limit: string }, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        if (target !== undefined && isRunId(target)) {
          const run = runDetail(workspace, store, target);
          print(run, () => [
            ...runTable([run]),
            '',
            ...jobTable(run.jobs),
            ...hookTable(run.hooks),
            ...warningLines(run.jobs),
            ...resumeHints([run]),
          ]);
          return;
        }
        const runs = await listRuns(workspace, store, { project: target, limit: parseCount(options.limit, '--limit') });
        print({ runs }, () => (runs.length > 0 ? runTable(runs) : ['No runs yet.']));
      }),
    );
}
