import type { PageStore } from './page-store.js';

// `session_only` reads as no days at all.
const EXPIRED = `FROM pages WHERE spider = '' AND policy != 'permanent'
  AND stored_at + CAST(policy AS INTEGER) * 86400000 <= ?`;
/** Few enough that a running batch is not kept waiting for the lock. */
const PAGES_PER_COMMIT = 500;

/** Removes the listed pages whose retention has run out, and returns how many there were. */
export function expirePages(pages: PageStore, now: number, dryRun: boolean): number {
  const ids = pages.prepare<[number], number>(`SELECT id ${EXPIRED}`).pluck().all(now);
  if (dryRun || ids.length === 0) return ids.length;
  // A page may have been listed again since it was chosen.
  const remove = pages.prepare(`DELETE ${EXPIRED} AND id IN (SELECT value FROM json_each(?))`);
  let removed = 0;
  for (let start = 0; start < ids.length; start += PAGES_PER_COMMIT) {
    removed += remove.run(now, JSON.stringify(ids.slice(start, start + PAGES_PER_COMMIT))).changes;
  }
  pages.pragma('incremental_vacuum');
  return removed;
}
