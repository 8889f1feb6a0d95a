import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { isAcceptable } from '../../../model/warnings.js';
import { counted, localTime } from '../../../text/wording.js';
import { spiderLink } from '../../address.js';
import { Notice } from '../../parts/notices.js';
import { AcceptWarnings } from './accept-buttons.js';
import { HeldNotice, WarningList } from './held-notice.js';
import { LogLink, StoppedNotice, stoppedJob } from './job-notices.js';

function DegradedNotice({ detail }: { detail: SpiderDetail }): VNode {
  const { warnings } = detail.spider;
  return (
    <Notice
      tone="warn"
      title={`Its last finished run succeeded, with ${counted(warnings.length, 'warning')}`}
      action={warnings.some(isAcceptable) && <AcceptWarnings detail={detail} />}
    >
      <WarningList warnings={warnings} />
    </Notice>
  );
}

function FaultNotice({ detail: { spider: entry, held, jobs } }: { detail: SpiderDetail }): VNode | null {
  const { spider, state, reason, detail, lastRun, live } = entry;
  if (state === 'invalid')
    return (
      <Notice tone="bad" title="This spider is invalid, so it cannot run">
        <p>{detail}</p>
        <a href={spiderLink(entry, 'definition')}>See all its errors, and mend it</a>
      </Notice>
    );
  if (!reason || live || state === 'inactive') return null;
  if (reason === 'held') {
    const isTurnedDown = !held && jobs.find(({ run }) => run === lastRun)?.hold !== 'accepted';
    return isTurnedDown ? (
      <Notice tone="warn" title="Its held crawl was turned down">
        The held file has been deleted, so nothing of that crawl was published. Mend the spider and start it again.
      </Notice>
    ) : null;
  }
  const title = reason === 'invalid' ? 'It was invalid when it was last started' : `Its last run failed: ${reason}`;
  return (
    <Notice tone="bad" title={title}>
      <p>{detail}</p>
      {lastRun && <LogLink run={lastRun} spider={spider} />}
    </Notice>
  );
}

const IDLE_TITLES: Partial<Record<FleetSpider['state'], string>> = {
  overdue: 'This spider is overdue',
  'not-run': 'This spider has not run',
  paused: 'This spider is paused',
};

function IdleNotice({ entry: { state, detail, reason, warnings } }: { entry: FleetSpider }): VNode | null {
  const title = IDLE_TITLES[state];
  // The detail of a paused spider that also has a fault is about the fault.
  const isOwnDetail = state !== 'paused' || (!reason && warnings.length === 0);
  return title ? (
    <Notice tone="warn" title={title}>
      {isOwnDetail && detail}
    </Notice>
  ) : null;
}

function MuteNotice({ mute: { since, until, note } }: { mute: NonNullable<FleetSpider['mute']> }): VNode {
  return (
    <Notice tone="plain" title={`Muted until ${until ? `${localTime(until)}, or until ` : ''}it recovers`}>
      {note && <p>{note}</p>}
      <p class="muted">Since {localTime(since)}. It still runs, and its faults raise no alarm.</p>
    </Notice>
  );
}

/** All that is amiss with a spider. */
export function HealthNotices({ detail }: { detail: SpiderDetail }): VNode {
  const { spider: entry, held } = detail;
  const stopped = stoppedJob(detail);
  return (
    <>
      {entry.mute && <MuteNotice mute={entry.mute} />}
      {stopped && <StoppedNotice job={stopped} />}
      {!(stopped && entry.state === 'not-run') && <IdleNotice entry={entry} />}
      <FaultNotice detail={detail} />
      {held && <HeldNotice held={held} detail={detail} />}
      {!entry.reason && entry.warnings.length > 0 && <DegradedNotice detail={detail} />}
    </>
  );
}
