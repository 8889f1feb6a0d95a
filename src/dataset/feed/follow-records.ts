// What no published file says: that a page has moved, is gone or is back, and what a recrawl found.
import { namesPage, presentUrl, withFields } from '../item-identity.js';
import type { Dataset } from '../open-dataset.js';
import type { ItemBatches } from '../queries/item-batches.js';
import { type ChangeWriter, FEED_ITEM, type FeedItem } from './change-writer.js';
import { HAS_URL_KEY, type IdentityRules, takeItems } from './take-items.js';

interface RecordState {
  readonly id: number;
  readonly url: string;
  readonly goneAt: number | null;
  readonly recrawled: number | null;
}

const LINES_AT_ONCE = 100;

/**
 * Ties the items that have no record, or one that was merged into another, to the record of their address.
 * Where a page was published under several addresses, the newest item that is not gone stands for them all.
 */
export function linkRecords(writer: ChangeWriter, dataset: Dataset, { finder }: IdentityRules): void {
  if (!finder) return;
  const { feed, spider } = writer;
  const exists = dataset.prepare('SELECT 1 FROM records WHERE id = ?');
  const link = feed.prepare('UPDATE items SET record = ? WHERE spider = ? AND key = ? AND part = ?');
  const doubles = feed.prepare<
    object,
    FeedItem
  >(`WITH own AS MATERIALIZED (SELECT * FROM items INDEXED BY items_by_record
      WHERE spider = :spider AND record = :record AND ${HAS_URL_KEY} AND gone IS NOT 'replaced')
    SELECT key, part FROM own WHERE key != (SELECT key FROM own JOIN changes ON changes.id = content
      ORDER BY gone IS NULL DESC, at DESC, content LIMIT 1)`);
  for (const { key, part, url, record: linked } of writer.items(`gone IS NOT 'replaced'`)) {
    if (!namesPage(url) || (linked !== null && exists.get(linked))) continue;
    const record = finder.behind(url)?.id ?? null;
    if (record === linked) continue;
    link.run(record, spider, key, part);
    for (const double of doubles.all({ spider, record })) writer.markGone(double, 'replaced', Date.now());
  }
}

async function* takenAgain({ feed }: ChangeWriter): ItemBatches {
  const following = feed.prepare<[number], string>(`SELECT line FROM again WHERE rowid > ? LIMIT ${LINES_AT_ONCE}`);
  for (let count = 0; ; count += LINES_AT_ONCE) {
    const lines = following.pluck().all(count);
    if (lines.length === 0) return;
    yield lines;
  }
}

/** Call in a transaction, once the feed has every published file. `recrawl` is the last recrawled change that it has. */
export async function followRecords(
  writer: ChangeWriter,
  dataset: Dataset,
  rules: IdentityRules,
  recrawl: number,
): Promise<void> {
  const { feed, spider } = writer;
  const { finder, withdrawn } = rules;
  const now = Date.now();
  feed.exec('CREATE TEMP TABLE again (line TEXT)');
  const takeAgain = feed.prepare('INSERT INTO again VALUES (?)');
  const lineOf = feed.prepare<[number], string>('SELECT item FROM changes WHERE id = ?').pluck();
  const recordOf = dataset.prepare<[unknown], RecordState>(
    'SELECT id, url, gone_at AS goneAt, recrawled FROM records WHERE id = ?',
  );
  const recrawled = new Set<number>();
  const gone = new Map<number, number>();
  for (const item of writer.items(`coalesce(gone, 'page') = 'page' AND url IS NOT NULL`)) {
    const url = item.url as string;
    if (withdrawn.has(url)) {
      writer.markGone(item, 'page', now);
      continue;
    }
    const record = recordOf.get(item.record);
    const present = record ? presentUrl(url, record) : url;
    const isRecrawled = record !== undefined && (record.recrawled ?? 0) > recrawl;
    const isBack = item.gone !== null && (record?.goneAt ?? null) === null;
    if (isRecrawled) {
      if (!recrawled.has(record.id)) for (const line of finder?.recrawledItems(record) ?? []) takeAgain.run(line);
      recrawled.add(record.id);
    } else if (present !== url || isBack) {
      takeAgain.run(withFields(lineOf.get(item.content) as string, { url: present }));
    } else if (item.gone !== null) continue;
    if (record?.goneAt) gone.set(record.id, record.goneAt);
  }
  await takeItems(writer, rules, { read: () => takenAgain(writer), at: now });
  feed.exec('DROP TABLE again');

  const sql = `${FEED_ITEM} INDEXED BY items_by_record WHERE spider = ? AND record = ? AND gone IS NULL`;
  const liveItemsOf = feed.prepare<[string, number], FeedItem>(sql);
  for (const [record, at] of gone)
    for (const item of liveItemsOf.all(spider, record)) writer.markGone(item, 'page', at);
}
