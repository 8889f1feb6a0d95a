import type { Command } from 'commander';
import { workspaceStatus } from '../../app/operate/view-runs.js';
import type { RunView, WorkspaceStatus } from '../../model/run-views.js';
import { formatDuration } from '../../text/duration.js';
import { counted, grouped, localTime, tallyWords } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { jobTable, resumeHints, runTable, statusText } from '../print/run-tables.js';
import { table } from '../print/table.js';

const QUEUED_SHOWN = 10;

function queueLines(queued: WorkspaceStatus['live'], isStalled: boolean): string[] {
  if (queued.length === 0) return [];
  const rows = queued
    .slice(0, QUEUED_SHOWN)
    .map((run) => [run.run, run.project, statusText(run), run.total, formatDuration(run.seconds)]);
  return [
    `In the queue: ${counted(queued.length, 'run')}. ${isStalled ? 'Nothing takes them now; crawlctl serve does.' : 'Each begins when the budget has room.'}`,
    ...table(['RUN', 'PROJECT', 'STATUS', 'SPIDERS', 'WAITED'], rows),
    ...(queued.length > QUEUED_SHOWN ? [`and ${grouped(queued.length - QUEUED_SHOWN)} more`] : []),
    '',
  ];
}

function outageLines(outage: RunView['outage']): string[] {
  if (!outage) return [];
  const { since, cause, givesUpAt } = outage;
  return [
    `Waiting out an outage of our own network since ${localTime(since)} (${cause}), until ${localTime(givesUpAt)} at most`,
  ];
}

function statusLines({ live: open, queueStalled, latest, unfinished }: WorkspaceStatus): string[] {
  const live = open.filter(({ inQueue }) => !inQueue);
  const ended = [...latest, ...unfinished];
  const running = live.flatMap((run) => [
    `${run.project}: run ${run.run}, ${statusText(run)}, ${formatDuration(run.seconds)} so far, process ${run.pid}`,
    `${tallyWords({ ...run.tally, 'under way': run.jobs.length, queued: run.queued }, run.degraded)} of ${grouped(run.total)}`,
    ...outageLines(run.outage),
    ...(run.jobs.length > 0 ? jobTable(run.jobs).map((line) => `  ${line}`) : []),
    '',
  ]);
  return [
    ...(live.length > 0 ? running : ['Nothing is running.', '']),
    ...queueLines(
      open.filter(({ inQueue }) => inQueue),
      queueStalled,
    ),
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
