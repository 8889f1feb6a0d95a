// How the latest trial went, and the latest run that came to no verdict.
import type { VNode } from 'preact';
import type { SpiderDetail, SpiderJob } from '../../../model/spider-detail.js';
import { causeOf, counted } from '../../../text/wording.js';
import { runLink, spiderLink } from '../../address.js';
import type { Tone } from '../../parts/badge.js';
import { Notice } from '../../parts/notices.js';
import { When } from '../../parts/time.js';

export function LogLink({ run, spider }: Pick<SpiderJob, 'run' | 'spider'>): VNode {
  return <a href={runLink(run, { spider })}>See its log</a>;
}

function progressOf({ pages, items }: SpiderJob): string {
  return [items !== null && counted(items, 'item'), pages !== null && counted(pages, 'page')]
    .filter(Boolean)
    .join(' from ');
}

function endingOf({ state, outcome, reason }: SpiderJob): [Tone, string] {
  if (state === 'running' || state === 'queued') return ['busy', `is ${state}`];
  if (state !== 'done') return ['warn', state === 'paused' ? 'is paused' : 'waits for a retry'];
  if (outcome === 'ok') return ['plain', 'has finished'];
  if (outcome === 'failed') return ['bad', 'failed'];
  if (reason === 'cancelled') return ['warn', 'was cancelled'];
  return ['warn', outcome === 'interrupted' ? 'was interrupted' : 'did not start'];
}

function Outcome({ job }: { job: SpiderJob }): VNode {
  const { startedAt, reason, detail } = job;
  const progress = progressOf(job);
  return (
    <>
      {reason && <p>{detail ? causeOf(job) : reason}</p>}
      {startedAt && (
        <>
          Started <When at={startedAt} />
          {progress && `; ${progress}`}.{' '}
        </>
      )}
    </>
  );
}

/** Until a later run has been made. */
export function TrialNotice({ detail: { jobs, held, crawls, spider } }: { detail: SpiderDetail }): VNode | null {
  const job = jobs.find(({ trial, lists, startedAt }) => trial || (!lists && startedAt !== null));
  if (!job?.trial) return null;
  const [tone, ending] = endingOf(job);
  const hasItems = job.outcome === 'ok' && crawls.some(({ trial }) => trial);
  return (
    <Notice tone={tone} title={`The latest trial ${ending}`}>
      <Outcome job={job} />
      {held ? 'Accept publishes the held crawl, and nothing of this trial.' : 'A trial publishes nothing.'}{' '}
      {hasItems && (
        <>
          <a href={spiderLink(spider, 'items', { crawl: 'trial' })}>See its items</a> ·{' '}
        </>
      )}
      <LogLink {...job} />
    </Notice>
  );
}

/** The latest job, if it was stopped before its end. It leaves no mark on spider health, so nothing else tells of it. */
export function stoppedJob({ jobs }: SpiderDetail): SpiderJob | undefined {
  const job = jobs.find(({ trial, lists, outcome }) => !trial && !lists && outcome !== 'skipped');
  return job?.state === 'done' && job.outcome === 'interrupted' ? job : undefined;
}

export function StoppedNotice({ job }: { job: SpiderJob }): VNode {
  return (
    <Notice tone="warn" title={`Its last run ${endingOf(job)[1]}`}>
      <Outcome job={job} />
      Nothing of it was published. <LogLink {...job} />
    </Notice>
  );
}
