import type { VNode } from 'preact';
import type { RunDetail, RunTelemetry } from '../../../model/run-views.js';
import { formatDuration } from '../../../text/duration.js';
import { counted, grouped, localTime } from '../../../text/wording.js';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Chart, type Series } from '../../parts/chart.js';
import { Tile } from '../../parts/figures.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { clockTime, When } from '../../parts/time.js';
import { megabytes } from '../../parts/units.js';
import { ChosenLog } from './chosen-log.js';
import { JobTable, shortCause } from './job-table.js';
import { DeadlineNotices, OutageNotices } from './night-notices.js';
import { DeliveryTable, HookTable, WaitTable } from './night-tables.js';
import { RunButtons } from './run-buttons.js';
import { RunBadge, RunMeter, runKind } from './run-table.js';
import { Timeline } from './timeline.js';

const MOST_CAUSES = 3;

const minuteOf = (time: string): string => clockTime(time).slice(0, 5);

function Totals({ run }: { run: RunDetail & RunTelemetry }): VNode {
  const { tally, total, jobs, slots, seconds, etaSeconds, projectedEndAt, until, status, exitStatus } = run;
  const sum = (measure: 'items' | 'pages'): number => jobs.reduce((all, job) => all + (job[measure] ?? 0), 0);
  const busy = jobs.filter(({ state }) => state === 'running' || state === 'paused').length;
  const endsAbout = projectedEndAt === null ? 'nothing to go by yet' : `ends about ${minuteOf(projectedEndAt)}`;
  return (
    <div class="tiles">
      <Tile
        label="Done"
        value={`${grouped(tally.ok + tally.failed + tally.skipped)} / ${grouped(total)}`}
        note={<RunMeter run={run} />}
      />
      <Tile label="Failed" value={tally.failed} tone="bad" />
      {status === 'running' && <Tile label="Running" value={busy} tone="busy" note={`of ${counted(slots, 'slot')}`} />}
      <Tile label="Items" value={sum('items')} note={`from ${counted(sum('pages'), 'page')}`} />
      <Tile
        label="Time"
        value={formatDuration(seconds)}
        note={exitStatus !== null && `${run.idle.length > 0 ? 'last resume’s ' : ''}exit status ${exitStatus}`}
      />
      {status === 'running' && (
        <Tile label="ETA" value={etaSeconds === null ? null : formatDuration(Math.ceil(etaSeconds))} note={endsAbout} />
      )}
      {until !== null && (
        <Tile
          label="Deadline"
          value={minuteOf(until)}
          note={status === 'running' ? <When at={until} /> : localTime(until).slice(0, 10)}
        />
      )}
    </div>
  );
}

function Memory({ run: { memory: samples, idle } }: { run: RunDetail & RunTelemetry }): VNode {
  if (samples.length === 0)
    return (
      <Card title="Memory">
        <Empty title="No readings">Memory is measured while jobs run.</Empty>
      </Card>
    );
  // An empty point breaks the lines where the run was idle.
  const gaps = idle.flatMap(({ since, until }) => (until === null ? [] : { at: since, usedMb: null, budgetMb: null }));
  const points = [...samples, ...gaps].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const series: Series[] = [
    { label: 'Used', colour: 'accent', values: points.map(({ usedMb }) => usedMb) },
    { label: 'Budget', colour: 'bad', guide: true, values: points.map(({ budgetMb }) => budgetMb) },
  ];
  return (
    <Card
      title="Memory"
      note={`All jobs together, at most ${megabytes(Math.max(...samples.map(({ usedMb }) => usedMb)))}`}
    >
      <Chart
        label="Memory against the budget"
        times={points.map(({ at }) => Date.parse(at) / 1000)}
        series={series}
        format={megabytes}
        binary
      />
    </Card>
  );
}

/** A trial leaves no mark on the fleet's page, so this is where its failure is told. */
function FailedTrial({ run: { trial, jobs } }: { run: RunDetail }): VNode | null {
  const failed = trial ? jobs.filter(({ outcome }) => outcome === 'failed') : [];
  if (failed.length === 0) return null;
  const lines = failed.slice(0, MOST_CAUSES).map((job) => `${job.spider}: ${shortCause(job)}`);
  if (failed.length > MOST_CAUSES) lines.push(`${grouped(failed.length - MOST_CAUSES)} more are under Jobs.`);
  return <Notice tone="bad" title="The trial failed" lines={lines} />;
}

function RunBody({ run, query }: { run: RunDetail & RunTelemetry; query: Address['query'] }): VNode {
  const isNew = run.inQueue && run.idle.length === 0;
  const resumed = run.idle.length > 0 ? `, resumed ${run.idle.length > 1 ? `${run.idle.length} times` : 'once'}` : '';
  return (
    <>
      <Heading
        title={`${runKind(run)} of ${run.project}`}
        badge={<RunBadge run={run} />}
        note={`${run.run}, ${isNew ? 'asked for' : 'started'} ${localTime(run.startedAt)}${resumed}`}
      >
        <RunButtons run={run} />
      </Heading>
      {run.inQueue && (
        <Notice tone="plain" title="It is in the queue">
          It begins in its turn, when the budget has room.
        </Notice>
      )}
      {run.crashed && (
        <Notice tone="bad" title="Its supervisor died before the run ended">
          What had finished is kept, and a resume runs the rest.
        </Notice>
      )}
      <FailedTrial run={run} />
      <OutageNotices run={run} />
      <DeadlineNotices run={run} />
      <Totals run={run} />
      <Timeline run={run} query={query} />
      <div class="columns">
        <Memory run={run} />
        <ChosenLog run={run} query={query} />
      </div>
      <JobTable run={run} query={query} />
      <WaitTable run={run} query={query} />
      <HookTable run={run} query={query} />
      <DeliveryTable run={run} query={query} />
    </>
  );
}

export function RunPage({ id, query }: { id: string; query: Address['query'] }): VNode {
  return <Loaded from={source('GET /runs/:run', { run: id })}>{(run) => <RunBody run={run} query={query} />}</Loaded>;
}
