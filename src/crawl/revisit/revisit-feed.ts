import { type PageRecord, type Records, recipeOf } from '../../dataset/record/records.js';
import type { PageReader, Visit } from '../../extract/page-reader.js';
import { hasMark } from '../../text/url-marks.js';
import type { CrawlSession } from '../crawl-session.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import { withinTimeLimit } from '../time-limit.js';
import { visitOfRecord } from './record-visit.js';
import type { RevisitRules } from './revisit-rules.js';

const BATCH = 2000;

export interface RevisitParts {
  readonly records: Records;
  readonly rules: RevisitRules;
  readonly reader: PageReader;
  readonly enqueuer: Enqueuer;
}

/** Says whether it did. The frontier must then be loaded again. */
export function queueRevisit({ records, enqueuer }: RevisitParts, record: PageRecord, visit: Visit | null): boolean {
  const { identity, url, depth } = record;
  // An entry is compared when its list is read.
  if (hasMark(identity, 'entry')) return false;
  if (records.requeue(identity)) return true;
  const address = new URL(url);
  if (visit === null || enqueuer.objectionTo(address) !== null) return false;
  return records.queue({
    identity,
    url,
    host: address.host,
    visit: JSON.stringify(visit),
    depth: Math.max(1, depth),
  });
}

/**
 * Gives a function that queues more of the published pages that are to be read again, and says whether it found any.
 * Call it when nothing is in flight. They come last, so that a limit cuts them off before any new page.
 */
export function revisitFeed({ input, recorder, frontier }: CrawlSession, parts: RevisitParts): () => boolean {
  const { records, rules, reader } = parts;
  const { definition } = input.order;
  const recipe = recipeOf(input.crawl.definitionHash);
  /** Each record's id, and whether it is due whatever its section. */
  let waiting: [number, boolean][] | undefined;
  let hasAskedControl = false;

  function choose(): [number, boolean][] {
    // A new page that looks like a published one may be that one renamed, which its old address will tell.
    const lookalikes = new Set<number>();
    for (const version of records.newVersions()) for (const id of records.lookalikesOf(version)) lookalikes.add(id);
    const chosen: [number, boolean][] = [];
    const now = Date.now();
    const due = rules.dueAmong(records.unread(), now, input.crawl.id);
    for (const page of records.unread()) {
      const isDue = lookalikes.has(page.id) || due.has(page.id);
      if (isDue || rules.mayBeScheduled(page, now)) chosen.push([page.id, isDue]);
    }
    return chosen;
  }

  return () => {
    if (!recorder.counts.incremental || recorder.counts.succeeded === 0) return false;
    waiting ??= choose();
    if (waiting.length === 0 && !hasAskedControl) {
      hasAskedControl = true;
      waiting = records.controlPages().map((id) => [id, true]);
    }
    const batch = waiting.splice(-BATCH).map(([id, isDue]) => ({ record: records.get(id), isDue }));
    const due = withinTimeLimit(() =>
      batch
        .filter(({ record, isDue }) => isDue || rules.isScheduled(record, Date.now()))
        .map(({ record }) => [record, visitOfRecord(record, recipe, definition, reader)] as const),
    );
    if (due.filter(([record, visit]) => queueRevisit(parts, record, visit)).length > 0) frontier.load();
    return batch.length > 0;
  };
}
