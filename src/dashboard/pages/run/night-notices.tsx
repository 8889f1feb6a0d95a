// What stands between a run and its end: its deadline, and its own network.
import type { VNode } from 'preact';
import type { RunDetail, RunTelemetry } from '../../../model/run-views.js';
import { formatDuration } from '../../../text/duration.js';
import { counted, listed, localTime } from '../../../text/wording.js';
import { Notice } from '../../parts/notices.js';

type Props = { run: RunDetail & RunTelemetry };

export function DeadlineNotices({ run: { jobs, wontFit, until, projectedEndAt } }: Props): VNode {
  const leftOut = jobs.filter(({ reason }) => reason === 'deadline').map(({ spider }) => spider);
  const ended = new Set(jobs.filter(({ state }) => state === 'done').map(({ spider }) => spider));
  const late = wontFit.filter((spider) => !ended.has(spider));
  const isOver = until !== null && projectedEndAt !== null && projectedEndAt > until;
  return (
    <>
      {late.length > 0 && (
        <Notice tone="warn" title={`${counted(late.length, 'spider')} will not fit before the deadline`}>
          By their last durations: {listed(late)}.{isOver && ` All would end at about ${localTime(projectedEndAt)}.`}
        </Notice>
      )}
      {leftOut.length > 0 && (
        <Notice tone="warn" title={`The deadline left out ${counted(leftOut.length, 'spider')}`}>
          {listed(leftOut)}. What was left out goes first in the next run.
        </Notice>
      )}
    </>
  );
}

function wordOutage({ since, until, cause, spiders }: RunDetail['outages'][number]): string {
  const length = until && `for ${formatDuration((Date.parse(until) - Date.parse(since)) / 1000)}`;
  const cutShort = spiders > 0 ? `; it cut short ${counted(spiders, 'spider')}` : '';
  return `From ${localTime(since)} ${length ?? 'until the run stopped'} (${cause})${cutShort}.`;
}

export function OutageNotices({ run: { outage, outages, until } }: Props): VNode {
  const past = outage && outages.at(-1)?.until === null ? outages.slice(0, -1) : outages;
  return (
    <>
      {outage && (
        <Notice tone="warn" title="It is waiting out an outage of our own network">
          Down since {localTime(outage.since)} ({outage.cause}). It waits until{' '}
          {localTime(until !== null && until < outage.givesUpAt ? until : outage.givesUpAt)}, and runs again what the
          outage cut short as soon as the network is back.
        </Notice>
      )}
      {past.length > 0 && (
        <Notice
          tone="plain"
          title={`Our own network was down ${past.length > 1 ? `${past.length} times` : 'once'}`}
          lines={past.map(wordOutage)}
        />
      )}
    </>
  );
}
