import type { Command } from 'commander';
import { workspaceStatus } from '../../app/operate/view-runs.js';
import type { WorkspaceStatus } from '../../model/run-views.js';
import { formatDuration } from '../../text/duration.js';
import { grouped, tallyWords } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { jobTable, resumeHints, runTable, statusText } from '../print/run-tables.js';

function statusLines({ live, latest, unfinished }: WorkspaceStatus): string[] {
  const ended = [...latest, ...unfinished];
  const running = live.flatMap((run) => [
    `${run.project}: run ${run.run}, ${statusText(run)}, ${formatDuration(run.seconds)} so far, process ${run.pid}`,
    `${tallyWords({ ...run.tally, 'under way': run.jobs.length, queued: run.queued }, run.degraded)} of ${grouped(run.total)}`,
    ...(run.jobs.length > 0 ? jobTable(run.jobs).map((line) => `  ${line}`) : []),
    '',
  ]);
  return [
    ...(live.length > 0 ? running : ['Nothing is running.', '']),
    ...(ended.length > 0 ? ['Last ended:', ...runTable(ended), ...resumeHints(ended)] : ['No run has ended yet.']),
    ...[...live, ...ended]
      .filter(({ degraded }) => degraded > 0)
      .map(({ run }) => `To see the warnings: crawlctl runs ${run}`),
  ];
}

export function register(program: Command): void {
  subcommand(program, 'status [project]', 'show what is running, and how the last runs ended', [
    'crawlctl status',
    'watch crawlctl status news',
  ]).action((project: string | undefined, _options: unknown, command: Command) =>
    inWorkspace(command, 'look', async ({ workspace, store, print }) => {
      const status = await workspaceStatus(workspace, store, project);
      print(status, () => statusLines(status));
    }),
  );
}
