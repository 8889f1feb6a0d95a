import type { Directive } from '../../model/definition.js';
import type { Fields } from '../page-reader.js';

/** A deeper reply stands beside its parent, so that every reader of JSON can take the item. */
const MAX_THREAD_DEPTH = 50;

/** Puts each row under its parent. One whose parent is missing, or lies in a circle with it, stays at the top. */
export function threaded(rows: readonly Fields[], directive: Directive): Fields[] {
  const { comment_id_field: id = 'comment_id', parent_id_field: parent = 'parent_id' } = directive;
  const { replies_field: replies = 'replies' } = directive;
  const byId = new Map(rows.flatMap((row) => ((row[id] ?? null) === null ? [] : [[String(row[id]), row] as const])));
  const parentOf = (row: Fields): Fields | undefined => (row[parent] ? byId.get(String(row[parent])) : undefined);
  const places = new Map<Fields, { readonly under: Fields | undefined; readonly depth: number }>();
  for (const row of rows) {
    const unplaced = new Set<Fields>();
    for (let one: Fields | undefined = row; one && !places.has(one) && !unplaced.has(one); one = parentOf(one)) {
      unplaced.add(one);
    }
    for (const one of [...unplaced].reverse()) {
      const above = places.get(parentOf(one) as Fields);
      if (!above) places.set(one, { under: undefined, depth: 0 });
      else places.set(one, above.depth < MAX_THREAD_DEPTH ? { under: parentOf(one), depth: above.depth + 1 } : above);
    }
  }
  for (const row of rows) if ((row[id] ?? null) !== null) row[replies] = [];
  const top: Fields[] = [];
  for (const row of rows) ((places.get(row)?.under?.[replies] as Fields[] | undefined) ?? top).push(row);
  return top;
}
