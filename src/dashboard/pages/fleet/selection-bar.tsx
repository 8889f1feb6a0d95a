import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import { findingOf, isAcceptable } from '../../../model/warnings.js';
import { counted, grouped, listed } from '../../../text/wording.js';
import { parseAddress, setQuery } from '../../address.js';
import { post } from '../../connection/api.js';
import { ActionButton } from '../../parts/action-button.js';
import { nameOrCount, SpiderList } from '../../parts/spider-list.js';
import { byProject } from './by-project.js';
import { MuteButton, UnmuteButton } from './mute-button.js';
import type { Selection } from './use-selection.js';

interface Props {
  spiders: readonly FleetSpider[];
  onDone(): void;
}

function RetryButton({ spiders, onDone }: Props): VNode {
  const confirm = {
    title: `Run ${nameOrCount(spiders)} again?`,
    consequence: 'A new run will crawl these, and no others.',
    body: <SpiderList spiders={spiders} noteOf={({ state }) => state.replace('-', ' ')} />,
    yes: 'Retry',
  };
  const retry = (): Promise<void> =>
    byProject(spiders, (project, names) => post('POST /projects/:project/runs', { project }, { spiders: names })).then(
      onDone,
    );
  return (
    <ActionButton look="primary" request={retry} done={`Asked for a run of ${nameOrCount(spiders)}`} confirm={confirm}>
      Retry {grouped(spiders.length)}
    </ActionButton>
  );
}

function whatAcceptDoes(entry: FleetSpider): string {
  const items = entry.itemTrend.at(-1);
  const effect = entry.held
    ? `publishes ${typeof items === 'number' ? counted(items, 'item') : 'its held crawl'}`
    : 'takes as normal';
  const warnings = entry.held ? entry.warnings : entry.warnings.filter(isAcceptable);
  return `${effect}: ${warnings.map(({ message }) => findingOf(message)).join('; ') || findingOf(entry.detail ?? '')}`;
}

async function acceptAll(project: string, spiders: string[], entries: readonly FleetSpider[]): Promise<void> {
  const shown = Object.fromEntries(
    entries.map(({ spider, heldVersion, lastRun }) => [spider, heldVersion ?? lastRun ?? '']),
  );
  const { accepted, refused } = await post('POST /projects/:project/accept', { project }, { spiders, shown });
  if (!refused[0]) return;
  const names = listed(refused.map(({ spider }) => spider));
  throw new Error(`${grouped(accepted.length)} accepted, but not ${names}: ${refused[0].detail}`);
}

function AcceptButton({ spiders, onDone }: Props): VNode {
  const confirm = {
    title: `Accept ${nameOrCount(spiders)}?`,
    consequence: 'Held crawls will be published, and later crawls will be checked against what you accept.',
    body: <SpiderList spiders={spiders} noteOf={whatAcceptDoes} />,
    yes: 'Accept',
  };
  return (
    <ActionButton
      request={() => byProject(spiders, acceptAll).finally(onDone)}
      done={`Accepted ${nameOrCount(spiders)}`}
      confirm={confirm}
    >
      Accept {grouped(spiders.length)}
    </ActionButton>
  );
}

/** Each button says to how many of the selected spiders it applies. */
export function SelectionBar({ selection }: { selection: Selection }): VNode | null {
  const { spiders } = selection;
  if (spiders.length === 0) return null;
  // A group that has been dealt with is a group no longer.
  function clear(): void {
    selection.clear();
    if (parseAddress(location.hash).query.like) setQuery({ like: null, page: null });
  }
  const idle = spiders.filter(({ live }) => !live);
  const runnable = idle.filter(({ state }) => state !== 'invalid' && state !== 'inactive');
  const acceptable = idle.filter(({ held, reason, warnings }) => held || (!reason && warnings.some(isAcceptable)));
  const [muted, unmuted] = [
    spiders.filter(({ mute }) => mute),
    spiders.filter(({ mute, state }) => !mute && state !== 'inactive'),
  ];
  return (
    <section class="selection row spread" aria-label="Selection">
      <strong role="status">{grouped(spiders.length)} selected</strong>
      <span class="row">
        {runnable.length > 0 && <RetryButton spiders={runnable} onDone={clear} />}
        {acceptable.length > 0 && <AcceptButton spiders={acceptable} onDone={clear} />}
        {unmuted.length > 0 && (
          <MuteButton spiders={unmuted} label={`Mute ${grouped(unmuted.length)}`} onDone={clear} />
        )}
        {muted.length > 0 && <UnmuteButton spiders={muted} label={`Unmute ${grouped(muted.length)}`} onDone={clear} />}
        <button type="button" class="quiet" onClick={clear}>
          Clear
        </button>
      </span>
    </section>
  );
}
