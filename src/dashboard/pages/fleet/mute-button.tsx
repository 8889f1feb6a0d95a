import type { VNode } from 'preact';
import type { SpiderName } from '../../../text/names.js';
import { post } from '../../connection/api.js';
import { ActionButton } from '../../parts/action-button.js';
import { nameOrCount } from '../../parts/spider-list.js';
import { byProject } from './by-project.js';

interface Props {
  spiders: readonly SpiderName[];
  look?: string;
  label?: string;
  onDone?(): void;
}

const SPANS = {
  '': 'Until it recovers',
  '1d': 'For a day at most',
  '7d': 'For a week at most',
  '30d': 'For 30 days at most',
};

export function MuteButton({ spiders, look, label = 'Mute', onDone }: Props): VNode {
  const confirm = {
    title: `Mute ${nameOrCount(spiders)}?`,
    consequence: 'A muted spider still runs. Its faults stay out of the exit status, the halt rule and notifications.',
    body: (
      <div class="row">
        <input class="wide" name="note" aria-label="Note" placeholder="A note, such as why" maxLength={500} />
        <select name="until" aria-label="How long">
          {Object.entries(SPANS).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </div>
    ),
    yes: 'Mute',
  };
  function mute(fields: FormData): Promise<void> {
    const [note, until] = ['note', 'until'].map((name) => String(fields.get(name) ?? '') || undefined);
    return byProject(spiders, (project, names) =>
      post('POST /projects/:project/mute', { project }, { spiders: names, note, until }),
    ).then(onDone);
  }
  return (
    <ActionButton look={look} request={mute} done={`Muted ${nameOrCount(spiders)}`} confirm={confirm}>
      {label}
    </ActionButton>
  );
}

export function UnmuteButton({ spiders, look, label = 'Unmute', onDone }: Props): VNode {
  const unmute = (): Promise<void> =>
    byProject(spiders, (project, names) =>
      post('POST /projects/:project/unmute', { project }, { spiders: names }),
    ).then(onDone);
  return (
    <ActionButton look={look} request={unmute} done={`Unmuted ${nameOrCount(spiders)}`}>
      {label}
    </ActionButton>
  );
}
