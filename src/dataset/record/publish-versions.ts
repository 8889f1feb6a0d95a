import type { Dataset } from '../open-dataset.js';
import { FINGERPRINT_COLUMNS } from './fingerprint.js';
import { LISTED_DATES } from './records.js';

const withChange = (changes: string): string =>
  `SELECT identity FROM versions WHERE crawl = :crawl AND change IN (${changes})`;
const SEEN = `versions JOIN pages USING (crawl, identity)`;
const WAS_READ = `versions.crawl = :crawl AND (change = 'unchanged' OR (change IN ('new', 'changed') AND items > 0))`;
/** A replay has not asked the site, so it must not put off the next real read. */
const CHECKED_AT = 'iif(:archived IS NULL, :at, checked_at)';
const ADD_CHANGE = 'INSERT INTO changes (record, op, url, crawl, at)';
const replaced = (columns: string): string => columns.replace(/\w+/g, '$& = excluded.$&');

/** The page may live on at one of them, so they are fetched again when something links to them. */
const OTHER_ADDRESSES_OF_GONE = `FROM harvested WHERE record IN (SELECT id FROM records WHERE identity IN (${withChange(`'gone'`)}))
  AND identity NOT IN (${withChange(`'gone'`)})`;

const MARK_GONE = [
  `REPLACE INTO forgotten_addresses SELECT identity, record ${OTHER_ADDRESSES_OF_GONE}`,
  `DELETE ${OTHER_ADDRESSES_OF_GONE}`,
  `${ADD_CHANGE} SELECT id, 'gone', url, :crawl, :now FROM records WHERE gone_at IS NULL AND identity IN (${withChange(`'gone'`)})`,
  `UPDATE records SET gone_at = coalesce(gone_at, :now), checked_at = ${CHECKED_AT}, missing_since = NULL, failed_reads = 0
    WHERE identity IN (${withChange(`'gone', 'absent'`)})`,
  `UPDATE records SET missing_since = coalesce(missing_since, :at) WHERE identity IN (${withChange(`'missing'`)})`,
  `UPDATE records SET failed_reads = failed_reads + 1 WHERE identity IN (SELECT identity FROM pages
    WHERE +crawl = :crawl AND source = 'revisit' AND result IN ('failed', 'refused', 'junk', 'blank'))`,
];

const KEEP_READ = [
  `UPDATE OR IGNORE records SET identity = versions.identity FROM ${SEEN} WHERE ${WAS_READ} AND owner = records.identity`,
  `INSERT INTO records (identity, url, visit, depth, crawl, recipe, canonical, etag, last_modified, ${FINGERPRINT_COLUMNS},
      born_at, checked_at)
    SELECT identity, versions.url, visit, depth, iif(items > 0, :crawl, NULL), recipe, canonical, etag, last_modified,
      ${FINGERPRINT_COLUMNS}, min(coalesce(dated_at, :at), :at), coalesce(:archived, :at) FROM ${SEEN} WHERE ${WAS_READ} AND digest IS NOT NULL
    ORDER BY pages.id
    ON CONFLICT DO UPDATE SET ${replaced(`url, visit, depth, recipe, canonical, etag, last_modified, ${FINGERPRINT_COLUMNS}`)},
      born_at = min(born_at, excluded.born_at), crawl = coalesce(excluded.crawl, crawl),
      recrawled = iif(excluded.crawl IS NULL, recrawled, NULL)`,
  `${ADD_CHANGE} SELECT records.id, iif(gone_at IS NULL, change, 'new'), records.url, :crawl, :now
    FROM ${SEEN} JOIN records USING (identity) WHERE ${WAS_READ} AND change != 'unchanged' ORDER BY pages.id`,
  `UPDATE records SET checked_at = ${CHECKED_AT}, gone_at = NULL, missing_since = NULL, failed_reads = 0,
      idle_reads = iif(change = 'unchanged', idle_reads, 0)
    FROM ${SEEN} WHERE ${WAS_READ} AND records.identity = versions.identity`,
  `INSERT INTO harvested (identity, record) SELECT identity, records.id FROM ${SEEN} JOIN records USING (identity)
    WHERE ${WAS_READ} ON CONFLICT DO UPDATE SET record = excluded.record WHERE record IS NOT excluded.record`,
];

/** A copy that had been published as a page of its own gives up its record. */
const COPIES = `SELECT versions.identity, original.record FROM versions JOIN harvested AS original ON original.identity = owner
  WHERE versions.crawl = :crawl AND change = 'copy'`;
const DOUBLES = `SELECT id, url, gone_at, record FROM (${COPIES}) JOIN records USING (identity) WHERE id != record`;
const KEEP_OTHER_ADDRESSES = [
  `${ADD_CHANGE} SELECT id, 'gone', url, :crawl, :now FROM (${DOUBLES}) WHERE gone_at IS NULL`,
  `UPDATE harvested SET record = doubles.record FROM (${DOUBLES}) AS doubles WHERE harvested.record = doubles.id`,
  `DELETE FROM records WHERE id IN (SELECT id FROM (${DOUBLES}))`,
  `INSERT INTO harvested (identity, record) ${COPIES} ON CONFLICT DO UPDATE SET record = excluded.record`,
  `INSERT INTO harvested (identity, record) SELECT origin.identity, landing.record
    FROM ${SEEN} JOIN pages AS origin ON origin.id = pages.redirected_from JOIN harvested AS landing ON landing.identity = pages.identity
    WHERE versions.crawl = :crawl ON CONFLICT DO UPDATE SET record = coalesce(record, excluded.record)`,
];

/** A date that has not been followed up must bring the page back next time too. */
const KEEP_LISTED_DATES = `UPDATE records SET listed_at = listed.at,
    idle_reads = idle_reads + (listed_at IS NOT NULL AND crawl IS NOT :crawl)
  FROM (${LISTED_DATES}) AS listed WHERE listed.record = records.id AND listed.at > coalesce(listed_at, 0)
    AND (checked_at = :at OR (listed_at IS NULL AND listed.at <= checked_at))`;

/** Brings the records up to a crawl that has just been published. Call it in the transaction that says so. */
export function publishVersions(dataset: Dataset, crawl: number): void {
  const times = 'SELECT started_at AS at, archived_since AS archived FROM crawls WHERE id = ?';
  const values = { crawl, ...dataset.prepare<[number], object>(times).get(crawl), now: Date.now() };
  for (const sql of [...MARK_GONE, ...KEEP_READ, ...KEEP_OTHER_ADDRESSES, KEEP_LISTED_DATES]) {
    dataset.prepare(sql).run(values);
  }
}
