// Pages that name the same canonical URL. Sites get that wrong, so their items must agree as well.
import { withoutLogin } from '../../text/web-url.js';
import { type CrawlVersions, VERSION_ROW, type Version } from './crawl-versions.js';
import { FINGERPRINT, type Fingerprint, isCopy } from './fingerprint.js';

type Member = Fingerprint & { readonly identity: string };

const MOST_TITLES = 2;
const MOST_EDITIONS = 6;
/** Pages whose paths do not have the canonical's name in them, with and without a canonical page that bears them out. */
const MOST_STRANGERS = { confirmed: 5, unconfirmed: 2 };
const LARGEST_SAMPLE = 200;

const pathOf = (identity: string): string => identity.replace(/^\w+:\/\/[^/]*|\?.*/g, '');

/** False for a canonical that many different pages share, as when a template gives every page the home page's. */
export function isTrusted(canonical: string, members: readonly Member[]): boolean {
  const kinds = (key: (member: Member) => unknown, among = members): number => new Set(among.map(key)).size;
  const name = /([^/.]+)(?:\.\w+)?\/?$/.exec(pathOf(canonical))?.[1];
  const strangers = members.filter(
    ({ identity }) => identity !== canonical && !(name && pathOf(identity).includes(name)),
  );
  const isConfirmed = name !== undefined && members.some(({ identity }) => identity === canonical);
  return (
    kinds(({ title, text }) => title ?? text) <= MOST_TITLES &&
    kinds(({ digest, datedAt }) => `${digest} ${datedAt}`) <= MOST_EDITIONS &&
    kinds(({ identity }) => pathOf(identity), strangers) <= MOST_STRANGERS[isConfirmed ? 'confirmed' : 'unconfirmed']
  );
}

/** Of each set of copies, keeps the page that has been published, or else the canonical one, or else the first. */
export function dropCopies(versions: CrawlVersions, incremental: boolean): void {
  const { dataset, crawl } = versions;
  const inGroup = '(canonical = :canonical OR (identity = :canonical AND canonical IS NULL))';
  const read = dataset.prepare<object, Version>(`${VERSION_ROW} WHERE crawl = :crawl AND items > 0 AND identity IN (
      SELECT identity FROM versions INDEXED BY versions_by_canonical WHERE crawl = :crawl AND canonical = :canonical
      UNION ALL SELECT :canonical) AND ${inGroup} ORDER BY identity != :canonical, change = 'new', pages.id`);
  const published = dataset.prepare<object, Member & { isLive: number }>(`SELECT identity, ${FINGERPRINT},
      gone_at IS NULL AND EXISTS (SELECT 1 FROM harvested WHERE identity = records.identity) AND NOT EXISTS (SELECT 1
        FROM versions WHERE crawl = :crawl AND identity = records.identity AND change IN ('gone', 'missing')) AS isLive
    FROM records WHERE ${inGroup} LIMIT ${LARGEST_SAMPLE}`);
  const disown = dataset.prepare(`UPDATE items SET json = json_replace(json, '$.canonical_url', json ->> 'url')
    WHERE crawl = :crawl AND page = (SELECT id FROM pages WHERE crawl = :crawl AND identity = :identity)
      AND json ->> 'canonical_url' IS NOT NULL`);
  const named = `SELECT canonical FROM versions WHERE crawl = :crawl AND canonical IS NOT NULL
    UNION SELECT identity FROM versions WHERE crawl = :crawl AND change = 'new'
      AND EXISTS (SELECT 1 FROM records WHERE canonical = versions.identity)`;

  for (const canonical of dataset.prepare<object, string>(named).pluck().all({ crawl })) {
    const pages = read.all({ crawl, canonical });
    if (pages.length === 0) continue;
    const records = published
      .all({ crawl, canonical })
      .map((record) => ({ ...record, ...versions.at(record.identity) }));
    if (!isTrusted(canonical, [...pages, ...records])) {
      for (const { identity } of pages) disown.run({ crawl, identity });
      continue;
    }
    const kept: Member[] = incremental ? records.filter(({ isLive }) => isLive) : [];
    for (const page of pages) {
      const original = incremental && page.change !== 'new' ? undefined : kept.find((other) => isCopy(page, other));
      if (!original) kept.push(page);
      else dropCopy(versions, page.identity, original.identity);
    }
  }
}

export function dropCopy(versions: CrawlVersions, copy: string, original: string): void {
  versions.mark(copy, 'copy', original);
  versions.dropItems(copy, `it is a copy of ${withoutLogin(original)}`);
}
