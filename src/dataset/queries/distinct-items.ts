import { createHash } from 'node:crypto';
import Database from 'better-sqlite3';
import { canonicalUrl } from '../../extract/canonical-url.js';
import { withoutLogin } from '../../text/web-url.js';
import { withdrawnUrls } from '../lost-pages.js';
import { type Dataset, openForReading } from '../open-dataset.js';
import { RecordFinder } from '../record/find-record.js';
import type { PageRecord } from '../record/records.js';
import { type ItemBatches, itemsInFile, parseItem } from './item-batches.js';
import { publishedAt } from './published-files.js';

const hashed = (text: string): Buffer => createHash('sha256').update(text).digest().subarray(0, 16);

/** With the page's present address, and marked if the page is gone. */
function upToDate(line: string, url: string, { url: address, goneAt }: PageRecord): string {
  const present = withoutLogin(address);
  const hasMoved = present !== url && canonicalUrl(present) !== canonicalUrl(url);
  if (!hasMoved && goneAt === null) return line;
  const gone = goneAt !== null && { gone: true, gone_at: new Date(goneAt).toISOString() };
  return JSON.stringify({ ...parseItem(line), ...(hasMoved && { url: present }), ...gone });
}

/** The records whose news is in no file: they have gone, or a recrawl has changed them. */
function touchedSince(dataset: Dataset, since: number): number[] {
  const sql = `SELECT id FROM records WHERE gone_at >= :since
    OR (recrawled IS NOT NULL AND (SELECT at FROM changes WHERE id = recrawled) >= :since)`;
  return dataset.prepare<object, number>(sql).pluck().all({ since });
}

/**
 * Each page's newest items: those that a recrawl found, or else those in the first of the files that has any.
 * An item whose page has no record goes by its `url`, and one without a `url` by its content.
 * With `since`, only those that were published, changed or found gone from that time on.
 */
export async function* distinctItems(folder: string, files: readonly string[], since?: number): ItemBatches {
  const dataset = openForReading(folder);
  // A database without a name spills to a temporary file, which SQLite removes.
  const seen = new Database('');
  try {
    seen.exec('PRAGMA journal_mode = OFF; CREATE TABLE seen (key BLOB PRIMARY KEY, place BLOB) WITHOUT ROWID; BEGIN');
    const claim = seen.prepare(
      'INSERT INTO seen VALUES (?, ?) ON CONFLICT DO UPDATE SET place = place WHERE place = excluded.place',
    );
    const finder = dataset && new RecordFinder(dataset);
    const withdrawn = new Set(dataset ? withdrawnUrls(dataset) : []);
    const touched = new Set(dataset && since !== undefined ? touchedSince(dataset, since) : []);
    const newest = (line: string, file: number, isOld: boolean): string[] => {
      const item = parseItem(line);
      const url = typeof item?.url === 'string' ? item.url : null;
      if (url !== null && withdrawn.has(url)) return [];
      const record = url === null || url.includes('#') ? undefined : finder?.behind(url);
      if (isOld && !(record && touched.has(record.id))) return [];
      if (url === null || !record) {
        return claim.run(hashed(url ?? JSON.stringify({ ...item, scraped_at: undefined })), file).changes ? [line] : [];
      }
      const recrawled = finder?.recrawledItems(record);
      // The first release could publish one page under several addresses in one file.
      if (!claim.run(record.id, recrawled ? null : hashed(`${file} ${url}`)).changes) return [];
      return (recrawled ?? [line]).map((one) => upToDate(one, url, record));
    };
    for (const [index, file] of files.entries()) {
      const isOld = since !== undefined && publishedAt(file) < since;
      if (isOld && touched.size === 0) continue;
      for await (const lines of itemsInFile(file)) yield lines.flatMap((line) => newest(line, index, isOld));
    }
  } finally {
    seen.close();
    dataset?.close();
  }
}
