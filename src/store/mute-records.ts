import type { Mute } from '../model/mutes.js';
import { putMarks } from './mark-records.js';
import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { MarkRow } from './tables.js';

type MuteColumns = Pick<MarkRow, 'mutedAt' | 'mutedUntil' | 'muteNote'>;

const COLUMNS = ['spider', 'mutedAt', 'mutedUntil', 'muteNote'] as const;
const selectMute = reusableQuery((query, { project, spider }: Pick<MarkRow, 'project' | 'spider'>) =>
  query.selectFrom('marks').select(COLUMNS).where('project', '=', project).where('spider', '=', spider),
);

function inForce({ mutedAt: since, mutedUntil: until, muteNote: note }: MuteColumns): Mute | undefined {
  return since !== null && (until === null || until > Date.now()) ? { since, until, note } : undefined;
}

export function muteOf(store: Store, project: string, spider: string): Mute | undefined {
  const row = store.get(selectMute(store, { project, spider }));
  return row && inForce(row);
}

/** By spider. */
export function mutesIn(store: Store, project: string): Map<string, Mute> {
  const mutes = new Map<string, Mute>();
  for (const row of store.all(store.query.selectFrom('marks').select(COLUMNS).where('project', '=', project))) {
    const mute = inForce(row);
    if (mute) mutes.set(row.spider, mute);
  }
  return mutes;
}

export function putMute(store: Store, project: string, spider: string, mute: Mute | null): void {
  const { since = null, until = null, note = null } = mute ?? {};
  putMarks(store, project, spider, { mutedAt: since, mutedUntil: until, muteNote: note });
}
