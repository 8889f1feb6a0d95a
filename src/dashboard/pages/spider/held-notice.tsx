import type { VNode } from 'preact';
import type { Breach, HeldCrawl } from '../../../model/held-crawl.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import type { Warning } from '../../../model/warnings.js';
import { counted, grouped, localTime } from '../../../text/wording.js';
import { Facts } from '../../parts/figures.js';
import { Notice } from '../../parts/notices.js';
import { roughly } from '../../parts/units.js';
import { AcceptHeld } from './accept-buttons.js';

function breachFact(breach: Breach): [string, string] {
  if (breach.check === 'maxFailedUrls')
    return ['Failed URLs', `${grouped(breach.failedUrls)}; the limit is ${grouped(breach.limit)}`];
  const { lostItems, baseline, lostPercentage, limit } = breach;
  return [
    'Lost items',
    `${grouped(lostItems)} of ${grouped(baseline)} (${roughly(lostPercentage)}%); the limit is ${limit}%`,
  ];
}

export function WarningList({ warnings }: { warnings: readonly Warning[] }): VNode {
  return (
    <>
      {warnings.map(({ check, message }) => (
        <p key={message} class="breakable">
          <code>{check}</code> {message}
        </p>
      ))}
    </>
  );
}

export function HeldNotice({ held, detail }: { held: HeldCrawl; detail: SpiderDetail }): VNode {
  const { items, heldAt, breaches, changes, cause, file, warnings = [] } = held;
  const facts = {
    ...Object.fromEntries(breaches.map(breachFact)),
    'Held crawl': `${counted(items, 'item')}, at ${localTime(heldAt)}`,
    Pages:
      changes &&
      Object.entries(changes)
        .map(([kind, count]) => `${grouped(count)} ${kind === 'notRead' ? 'not read' : kind}`)
        .join(', '),
    'Likely cause': cause,
    File: file,
  };
  return (
    <Notice
      tone="warn"
      title="A safety check held a crawl, so the published data is unchanged"
      action={<AcceptHeld detail={detail} />}
    >
      <WarningList warnings={warnings} />
      <Facts of={facts} />
    </Notice>
  );
}
