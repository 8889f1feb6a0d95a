import type { FleetEvent, FleetProgress } from '../../fleet/fleet-events.js';
import type { JobProgress, JobResult } from '../../model/jobs.js';
import { checksIn } from '../../model/warnings.js';
import { formatDuration } from '../../text/duration.js';
import { causeOf, counted, grouped } from '../../text/wording.js';

function countsOf({ pages, items }: Pick<JobResult, 'pages' | 'items'>): string[] {
  return [...(items === null ? [] : [counted(items, 'item')]), ...(pages === null ? [] : [counted(pages, 'page')])];
}

/** The line that tells of an event as it happens, if it deserves one. */
export function eventLine(event: FleetEvent): string | null {
  if (event.type === 'notice') return event.message;
  if (event.type === 'job-started') return null;
  const { result } = event;
  if (event.type === 'job-retrying') {
    return `retry    ${result.spider} in ${formatDuration(event.delaySeconds)} (${causeOf(result)})`;
  }
  if (result.outcome === 'ok') {
    // The summary has the messages.
    const degraded = result.warnings.length > 0 ? `; degraded: ${checksIn(result.warnings)}` : '';
    return `ok       ${result.spider} (${[...countsOf(result), formatDuration(result.seconds)].join(', ')}${degraded})`;
  }
  if (result.outcome === 'not-started') return null;
  const word = result.outcome === 'interrupted' ? 'stopped' : result.outcome;
  return `${word.padEnd(8)} ${result.spider} (${causeOf(result)}${result.muted ? '; muted' : ''})`;
}

export function progressLine({ total, done, failed, running, etaSeconds, state }: FleetProgress): string {
  const eta = `ETA ${etaSeconds === null ? 'unknown' : formatDuration(Math.ceil(etaSeconds))}`;
  return [
    `${grouped(done)}/${grouped(total)} done`,
    ...(failed > 0 ? [`${grouped(failed)} failed`] : []),
    `${running.length} running`,
    state === 'running' ? eta : state,
  ].join(', ');
}

export function jobLine(job: JobProgress, nameWidth: number): string {
  const facts = [
    ...countsOf(job),
    ...(job.memoryMb === null ? [] : [`${job.memoryMb} MB`]),
    ...(job.attempt > 1 ? [`attempt ${job.attempt}`] : []),
    ...(job.state === 'running' ? [] : [job.state]),
  ];
  return `  ${job.spider.padEnd(nameWidth)} ${formatDuration(Math.floor(job.seconds)).padStart(7)}  ${facts.join(', ')}`;
}
