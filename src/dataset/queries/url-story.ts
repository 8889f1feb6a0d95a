import type { UrlInspection } from '../../model/crawl-views.js';
import { withoutPasswords } from '../../text/printable.js';
import type { Dataset } from '../open-dataset.js';
import { UrlRecords } from './url-records.js';

const MAX_STEPS = 20;
const MAX_SIMILAR = 5;

export type UrlStory = Pick<UrlInspection, 'record' | 'callback' | 'trail' | 'redirects' | 'items' | 'similar'>;

/** An entry, a form or a listing has its address with a mark after it. The character after # is $. */
function markedIdentity(dataset: Dataset, crawl: number, identity: string): string | undefined {
  const sql = `SELECT identity FROM pages WHERE crawl = @crawl AND identity > @identity || '#' AND identity < @identity || '$'`;
  return dataset.prepare<object, string>(sql).pluck().get({ crawl, identity });
}

function trailTo(dataset: Dataset, referrer: number | null): string[] {
  const sql = `WITH RECURSIVE trail AS (SELECT url, referrer, 1 AS step FROM pages WHERE id = ?
    UNION ALL SELECT pages.url, pages.referrer, step + 1 FROM pages JOIN trail ON id = trail.referrer WHERE step < ?)
    SELECT url FROM trail ORDER BY step DESC`;
  return dataset.prepare<unknown[], string>(sql).pluck().all(referrer, MAX_STEPS).map(withoutPasswords);
}

function similarTo(dataset: Dataset, crawl: number, identity: string): string[] {
  const bare = identity.replace(/^https?:\/\/(?:www\.)?/, '').replace(/\/?(?:\?.*)?$/, '');
  const forms = ['https://', 'https://www.', 'http://', 'http://www.'].flatMap((start) => [
    `${start}${bare}`,
    `${start}${bare}/`,
  ]);
  // The character after a question mark is an at sign.
  const sql = `SELECT url FROM pages WHERE crawl = @crawl AND identity = @form UNION ALL
    SELECT url FROM pages WHERE crawl = @crawl AND identity > @form || '?' AND identity < @form || '@' LIMIT ${MAX_SIMILAR}`;
  const statement = dataset.prepare<object, string>(sql).pluck();
  return forms
    .flatMap((form) => statement.all({ crawl, form }))
    .slice(0, MAX_SIMILAR)
    .map(withoutPasswords);
}

/** All that a crawl recorded of one URL. */
export function urlStory(dataset: Dataset, crawl: number, url: string): UrlStory {
  const records = new UrlRecords(dataset, crawl);
  const identity = records.identityOf(url);
  const first = records.find(identity) ?? records.find(markedIdentity(dataset, crawl, identity) ?? identity);
  if (!first) {
    const similar = similarTo(dataset, crawl, identity);
    return { record: null, callback: null, trail: [], redirects: [], items: [], similar };
  }
  const redirects = records.redirectsOf(first);
  const last = redirects.at(-1) ?? first;
  const items = dataset.prepare<unknown[], string>('SELECT json FROM items WHERE crawl = ? AND page = ? ORDER BY id');
  const callback = dataset.prepare<unknown[], string | null>(`SELECT visit ->> 'callback' FROM pages WHERE id = ?`);
  return {
    record: records.recordOf(first),
    callback: callback.pluck().get(last.id) ?? null,
    trail: trailTo(dataset, first.referrerId),
    redirects: redirects.map((row) => records.recordOf(row)),
    items: items
      .pluck()
      .all(crawl, last.id)
      .map((json) => JSON.parse(json)),
    similar: [],
  };
}

export function firstUrl(dataset: Dataset, crawl: number): string | undefined {
  return dataset.prepare<[number], string>('SELECT url FROM pages WHERE +crawl = ? ORDER BY id').pluck().get(crawl);
}

export function wasHarvested(dataset: Dataset, identity: string): boolean {
  return dataset.prepare('SELECT 1 FROM harvested WHERE identity = ?').get(identity) !== undefined;
}
