import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { MemorySample, RunDetail, RunTelemetry } from '../../../model/run-views.js';
import { runState } from '../../../model/runs.js';
import { formatDuration } from '../../../text/duration.js';
import { counted, grouped, localTime } from '../../../text/wording.js';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { StateBadge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Chart, type Series } from '../../parts/chart.js';
import { Tile } from '../../parts/figures.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { clockTime } from '../../parts/time.js';
import { megabytes } from '../../parts/units.js';
import { JobLog } from './job-log.js';
import { byInterest, JobTable } from './job-table.js';
import { RunButtons } from './run-buttons.js';
import { RunMeter, runKind } from './run-table.js';
import { Timeline } from './timeline.js';

function Totals({ run }: { run: RunDetail & RunTelemetry }): VNode {
  const { tally, total, jobs, slots, seconds, etaSeconds, status, exitStatus } = run;
  const sum = (measure: 'items' | 'pages'): number => jobs.reduce((all, job) => all + (job[measure] ?? 0), 0);
  const busy = jobs.filter(({ state }) => state === 'running' || state === 'paused').length;
  const endsAbout =
    etaSeconds === null ? 'nothing to go by yet' : `about ${clockTime(Date.now() + etaSeconds * 1000).slice(0, 5)}`;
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
      <Tile label="Time" value={formatDuration(seconds)} note={exitStatus !== null && `exit status ${exitStatus}`} />
      {status === 'running' && (
        <Tile label="ETA" value={etaSeconds === null ? null : formatDuration(Math.ceil(etaSeconds))} note={endsAbout} />
      )}
    </div>
  );
}

function Memory({ samples }: { samples: readonly MemorySample[] }): VNode {
  if (samples.length === 0)
    return (
      <Card title="Memory">
        <Empty title="No readings">Memory is measured while jobs run.</Empty>
      </Card>
    );
  const series: Series[] = [
    { label: 'Used', colour: 'accent', values: samples.map(({ usedMb }) => usedMb) },
    { label: 'Budget', colour: 'bad', guide: true, values: samples.map(({ budgetMb }) => budgetMb) },
  ];
  return (
    <Card
      title="Memory"
      note={`All jobs together, at most ${megabytes(Math.max(...samples.map(({ usedMb }) => usedMb)))}`}
    >
      <Chart
        label="Memory against the budget"
        times={samples.map(({ at }) => Date.parse(at) / 1000)}
        series={series}
        format={megabytes}
        binary
      />
    </Card>
  );
}

/** Without a choice, the first job of interest; it stays, so that the log does not change under the reader. */
function ChosenLog({ run, chosen }: { run: RunDetail; chosen: string | undefined }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const first = useRef<string | undefined>(undefined);
  first.current ??= byInterest(run.jobs.filter(({ log }) => log !== null))[0]?.spider;
  const job = run.jobs.find(({ spider }) => spider === (chosen ?? first.current));
  useEffect(() => {
    if (chosen) frame.current?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  return (
    <div ref={frame} class="filled">
      {job ? (
        <JobLog key={`${job.spider} ${job.startedAt}`} run={run.run} spider={job.spider} />
      ) : (
        <Card title="Log">
          <Empty title={chosen ? `This run has no job ${chosen}` : 'No job has a log yet'} />
        </Card>
      )}
    </div>
  );
}

export function RunPage({ id, query }: { id: string; query: Address['query'] }): VNode {
  return (
    <Loaded from={source('GET /runs/:run', { run: id })}>
      {(run) => (
        <>
          <Heading
            title={`${runKind(run)} of ${run.project}`}
            badge={<StateBadge state={runState(run)} />}
            note={`${run.run}, ${run.inQueue ? 'asked for' : 'started'} ${localTime(run.startedAt)}`}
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
          <Totals run={run} />
          <Timeline run={run} />
          <div class="columns">
            <Memory samples={run.memory} />
            <ChosenLog run={run} chosen={query.spider} />
          </div>
          <JobTable run={run} query={query} />
        </>
      )}
    </Loaded>
  );
}
