import { createHash } from 'node:crypto';
import { relative } from 'node:path';
import { openSqlite } from '../../machine/sqlite-driver.js';
import {
  comparableItem,
  contentDigest,
  fieldsKey,
  itemUrl,
  namesPage,
  presentUrl,
  withFields,
} from '../item-identity.js';
import { withdrawnUrls } from '../lost-pages.js';
import { type Dataset, openForReading } from '../open-dataset.js';
import { RecordFinder } from '../record/find-record.js';
import type { PageRecord } from '../record/records.js';
import { type ItemBatches, itemsInFile } from './item-batches.js';
import { crawlOfFile, unreadPages } from './published-crawls.js';
import { publishedAt } from './published-files.js';

const hashed = (text: string): Buffer => createHash('sha256').update(text).digest().subarray(0, 16);

/** With the page's present address, and marked if it is gone. */
function upToDate(line: string, url: string | null, record: PageRecord | undefined, goneAt: number | null): string {
  const present = url !== null && record ? presentUrl(url, record) : url;
  if (present === url && goneAt === null) return line;
  const gone = goneAt !== null && { gone: true, gone_at: new Date(goneAt).toISOString() };
  return withFields(line, { ...(present !== url && { url: present }), ...gone });
}

/** The records whose news is in no file: they have gone, or a recrawl has changed them. */
function touchedSince(dataset: Dataset, since: number): number[] {
  const sql = `SELECT id FROM records WHERE gone_at >= :since
    OR (recrawled IS NOT NULL AND (SELECT at FROM changes WHERE id = recrawled) >= :since)`;
  return dataset.prepare<object, number>(sql).pluck().all({ since });
}

/**
 * Each page's newest items: those that a recrawl found, or else those in the first of the files that has any.
 * An item goes by its `idFields`, or else its page's record, or else its `url`, or else its content.
 * With `since`, only those that were published, changed or found gone from that time on.
 */
export async function* distinctItems(
  folder: string,
  files: readonly string[],
  { idFields = [], since }: { idFields?: readonly string[] | undefined; since?: number | undefined } = {},
): ItemBatches {
  const dataset = openForReading(folder);
  // A database without a name spills to a temporary file, which SQLite removes.
  const seen = openSqlite('');
  try {
    seen.exec('PRAGMA journal_mode = OFF; CREATE TABLE seen (key BLOB PRIMARY KEY, place BLOB) WITHOUT ROWID; BEGIN');
    const claim = seen.prepare(
      'INSERT INTO seen VALUES (?, ?) ON CONFLICT DO UPDATE SET place = place WHERE place = excluded.place',
    );
    const finder = dataset && new RecordFinder(dataset);
    const withdrawn = new Set(dataset ? withdrawnUrls(dataset) : []);
    const touched = new Set(dataset && since !== undefined ? touchedSince(dataset, since) : []);
    /** The time of the first complete crawl after the file in hand. */
    let lackedAt: number | null = null;
    let wasUnread: ((url: string | null) => boolean) | undefined;

    const isRecent = (time: number | null): boolean => time !== null && time >= (since ?? 0);
    const isFirstByFields = (line: string, place: number): boolean | null => {
      const key = idFields.length > 0 ? fieldsKey(comparableItem(line) ?? {}, idFields) : null;
      return key === null ? null : claim.run(hashed(`fields ${key}`), place).changes > 0;
    };
    const newest = (line: string, file: number, isOld: boolean): string[] => {
      const item = comparableItem(line);
      if (!item) return [line];
      const url = itemUrl(item);
      if (url !== null && withdrawn.has(url)) return [];
      const record = namesPage(url) ? finder?.behind(url) : undefined;
      const recrawled = record && finder?.recrawledItems(record);
      // The first release could publish one page under several addresses in one file.
      const isFirstOfPage = (): boolean =>
        record
          ? claim.run(record.id, recrawled ? null : hashed(`${file} ${url}`)).changes > 0
          : claim.run(hashed(url ?? contentDigest(item)), file).changes > 0;
      const lines = recrawled && isFirstOfPage() ? recrawled.filter((one) => isFirstByFields(one, -1) ?? true) : [];
      if (isFirstByFields(line, file) ?? (!recrawled && isFirstOfPage())) lines.push(line);
      if (lines.length === 0) return lines;
      const goneAt = record?.goneAt ?? (lackedAt === null || wasUnread?.(url) ? null : lackedAt);
      if (isOld && !isRecent(goneAt) && !(record && touched.has(record.id))) return [];
      return lines.map((one) => upToDate(one, url, record, goneAt));
    };
    for (const [index, file] of files.entries()) {
      const isOld = since !== undefined && publishedAt(file) < since;
      if (isOld && touched.size === 0 && !isRecent(lackedAt)) continue;
      for await (const lines of itemsInFile(file)) yield lines.flatMap((line) => newest(line, index, isOld));
      const crawl = crawlOfFile(dataset, relative(folder, file));
      if (!dataset || !crawl?.isComplete) continue;
      lackedAt = crawl.at;
      wasUnread ??= unreadPages(dataset, crawl.crawl);
    }
  } finally {
    seen.close();
    dataset?.close();
  }
}
