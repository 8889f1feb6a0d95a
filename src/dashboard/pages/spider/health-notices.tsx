import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import { counted } from '../../../text/wording.js';
import { ActionButton } from '../../parts/action-button.js';
import { Notice } from '../../parts/notices.js';
import { accept, WarningList } from './held-notice.js';

function DegradedNotice({ entry }: { entry: FleetSpider }): VNode {
  const { spider, warnings, live } = entry;
  const confirm = {
    title: `Take the latest crawl of ${spider} as normal?`,
    consequence: 'Its warnings will be cleared, and later crawls will be checked against it.',
    yes: 'Take as normal',
  };
  const action = !live && (
    <ActionButton look="primary" request={() => accept(entry)} done={`Accepted ${spider}`} confirm={confirm}>
      Accept
    </ActionButton>
  );
  return (
    <Notice tone="warn" title={`Its last run succeeded, with ${counted(warnings.length, 'warning')}`} action={action}>
      <WarningList warnings={warnings} />
    </Notice>
  );
}

/** What is amiss with a spider that has no held crawl. */
export function HealthNotices({ entry }: { entry: FleetSpider }): VNode {
  const { state, section, reason, detail, warnings, live } = entry;
  const isIdle = section === 'paused' || state === 'overdue' || state === 'not-run';
  return (
    <>
      {reason && !live && entry.attention && (
        <Notice tone="bad" title={state === 'invalid' ? 'This spider is invalid' : `Its last run failed: ${reason}`}>
          {detail}
        </Notice>
      )}
      {isIdle && (
        <Notice tone="warn" title={state === 'not-run' ? 'This spider has not run' : `This spider is ${section}`}>
          {detail}
        </Notice>
      )}
      {!reason && warnings.length > 0 && <DegradedNotice entry={entry} />}
    </>
  );
}
