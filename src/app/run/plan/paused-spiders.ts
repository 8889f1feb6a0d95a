import type { ExplainedOutcome } from '../../../model/jobs.js';
import { pausedSpiders } from '../../../store/mark-records.js';
import type { Store } from '../../../store/store.js';
import { listed } from '../../../text/wording.js';
import type { Member } from './selection.js';

export interface Pauses {
  readonly leftOut: ReadonlySet<string>;
  readonly explained: ExplainedOutcome;
  readonly warnings: readonly string[];
}

/** A pause from the API keeps a spider out of routine runs: whole projects and schedules. Naming it overrules that. */
export function pausesFor(store: Store, project: string, members: readonly Member[], isRoutine: boolean): Pauses {
  const paused = pausedSpiders(store, project);
  const names = members.map(({ name }) => name).filter((name) => paused.has(name));
  const remedy = `crawlctl unpause ${project} SPIDER ends that`;
  const effect = isRoutine ? 'so left out' : 'but named, so run this once';
  return {
    leftOut: new Set(isRoutine ? names : []),
    explained: { outcome: 'skipped', reason: 'not-due', detail: `it was paused over the API; ${remedy}` },
    warnings: names.length > 0 ? [`paused over the API, ${effect}: ${listed(names)}; ${remedy}`] : [],
  };
}
