import type { VNode } from 'preact';
import type { Breach, HeldCrawl } from '../../../model/held-crawl.js';
import type { Warning } from '../../../model/warnings.js';
import type { SpiderName } from '../../../text/names.js';
import { counted, grouped } from '../../../text/wording.js';
import { post } from '../../connection/api.js';
import { ActionButton } from '../../parts/action-button.js';
import { Facts } from '../../parts/figures.js';
import { Notice } from '../../parts/notices.js';
import { roughly } from '../../parts/units.js';

function breachFact(breach: Breach): [string, string] {
  if (breach.check === 'maxFailedUrls')
    return ['Failed URLs', `${grouped(breach.failedUrls)}; the limit is ${grouped(breach.limit)}`];
  const { lostItems, baseline, lostPercentage, limit } = breach;
  return [
    'Lost items',
    `${grouped(lostItems)} of ${grouped(baseline)} (${roughly(lostPercentage)}%); the limit is ${limit}%`,
  ];
}

export async function accept(name: SpiderName): Promise<void> {
  const { refused } = await post('POST /projects/:project/accept', name, { spiders: [name.spider] });
  if (refused[0]) throw new Error(refused[0].detail);
}

function AcceptButton({ name, items }: { name: SpiderName; items: number }): VNode {
  const confirm = {
    title: `Publish the held crawl of ${name.spider}?`,
    consequence: `Its ${counted(items, 'item')} will be published, and later crawls will be checked against it.`,
    yes: 'Publish',
  };
  return (
    <ActionButton look="primary" request={() => accept(name)} done={`Published ${name.spider}`} confirm={confirm}>
      Accept
    </ActionButton>
  );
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

export function HeldNotice({ held }: { held: HeldCrawl }): VNode {
  const { items, breaches, changes, cause, file, warnings = [] } = held;
  const facts = {
    ...Object.fromEntries(breaches.map(breachFact)),
    'This crawl': counted(items, 'item'),
    Pages:
      changes &&
      Object.entries(changes)
        .map(([kind, count]) => `${grouped(count)} ${kind}`)
        .join(', '),
    'Likely cause': cause,
    File: file,
  };
  return (
    <Notice
      tone="warn"
      title="A safety check held this crawl, so the published data is unchanged"
      action={<AcceptButton name={held} items={items} />}
    >
      <WarningList warnings={warnings} />
      <Facts of={facts} />
    </Notice>
  );
}
