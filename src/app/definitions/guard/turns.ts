import type { Store } from '../../../store/store.js';
import type { SpiderName } from '../../../text/names.js';

const TURNS = new WeakMap<Store, Map<string, Promise<unknown>>>();

/** One action on a spider at a time, because two changes that are each allowed may not be so together. */
export function inTurn<Result>(store: Store, name: SpiderName, action: () => Promise<Result>): Promise<Result> {
  const turns = TURNS.get(store) ?? new Map<string, Promise<unknown>>();
  TURNS.set(store, turns);
  const id = `${name.project}/${name.spider}`;
  const result = (turns.get(id) ?? Promise.resolve()).then(action);
  const leave = (): boolean => turns.get(id) === turn && turns.delete(id);
  const turn: Promise<unknown> = result.then(leave, leave);
  turns.set(id, turn);
  return result;
}
