import type { CrawlProfile, Finding, PastCrawl } from '../model/crawl-profile.js';
import type { Dataset } from './open-dataset.js';

/** Four weeks of nights, so that a weekly rhythm is seen several times. */
const WHOLE_PROFILES = 28;
/** Older ones keep only their counts, which tell how long a spider's quiet spells last. */
const KEPT_PROFILES = 1000;
/** These stay whole whatever was found in them, so that a fault can be charted from the night on which it began. */
const RECENT_PROFILES = 14;
const IS_USUAL = `(findings = '[]' OR accepted)`;
const NEWEST_USUAL = `SELECT id FROM profiles ORDER BY ${IS_USUAL} DESC, id DESC LIMIT ${WHOLE_PROFILES}`;

export interface ProfileOwner {
  readonly run: string;
  /** Null for a command that keeps its items elsewhere. */
  readonly crawl: number | null;
}

interface Row extends ProfileOwner {
  readonly profile: string;
  readonly findings: string;
  readonly accepted: 0 | 1;
}

function parsed({ run, crawl, profile, findings, accepted }: Row): PastCrawl & ProfileOwner {
  return { run, crawl, profile: JSON.parse(profile), findings: JSON.parse(findings), accepted: accepted === 1 };
}

/** Newest first, without what an earlier attempt at the same crawl recorded. */
export function pastCrawls(dataset: Dataset, { run, crawl }: ProfileOwner): PastCrawl[] {
  const sql = 'SELECT * FROM profiles WHERE run != ? AND (crawl = ?) IS NOT TRUE ORDER BY id DESC';
  return dataset.prepare<[string, number | null], Row>(sql).all(run, crawl).map(parsed);
}

export function latestProfile(dataset: Dataset): (PastCrawl & ProfileOwner) | null {
  const row = dataset.prepare<[], Row>('SELECT * FROM profiles ORDER BY id DESC LIMIT 1').get();
  return row ? parsed(row) : null;
}

/** Newest first, from this crawl's back, or from the newest. */
export function recentProfiles(dataset: Dataset, crawl: number | null): (PastCrawl & ProfileOwner)[] {
  const sql = `SELECT * FROM profiles WHERE id <= (SELECT max(id) FROM profiles WHERE @crawl IS NULL OR crawl = @crawl)
    ORDER BY id DESC LIMIT ${RECENT_PROFILES}`;
  return dataset.prepare<object, Row>(sql).all({ crawl }).map(parsed);
}

/** The newest that had no finding, however long ago. */
export function lastSoundProfile(dataset: Dataset): (PastCrawl & ProfileOwner) | null {
  const sql = `SELECT * FROM profiles WHERE findings = '[]' AND profile ->> '$.counts.items' > 0 ORDER BY id DESC LIMIT 1`;
  const row = dataset.prepare<[], Row>(sql).get();
  return row ? parsed(row) : null;
}

export function recordProfile(
  dataset: Dataset,
  { run, crawl }: ProfileOwner,
  profile: CrawlProfile,
  findings: readonly Finding[],
): void {
  const record = (): void => {
    dataset.prepare('DELETE FROM profiles WHERE run = ? OR crawl = ?').run(run, crawl);
    dataset.exec(`DELETE FROM profiles WHERE id <= (SELECT max(id) FROM profiles) - ${KEPT_PROFILES} AND id NOT IN (${NEWEST_USUAL});
      UPDATE profiles SET profile = json_remove(profile, '$.items', '$.starts')
      WHERE id NOT IN (${NEWEST_USUAL}) AND id NOT IN (SELECT id FROM profiles ORDER BY id DESC LIMIT ${RECENT_PROFILES - 1})
        AND coalesce(profile -> 'items', profile -> 'starts') IS NOT NULL`);
    const sql = 'INSERT INTO profiles (run, crawl, profile, findings) VALUES (?, ?, ?, ?)';
    dataset.prepare(sql).run(run, crawl, JSON.stringify(profile), JSON.stringify(findings));
  };
  dataset.transaction(record).immediate();
}

/** Makes a crawl's findings the new normal: this crawl's, or else the newest one's. */
export function acceptProfile(dataset: Dataset, crawl: number | null = null): void {
  const sql =
    'UPDATE profiles SET accepted = 1 WHERE id = (SELECT max(id) FROM profiles WHERE @crawl IS NULL OR crawl = @crawl)';
  dataset.prepare(sql).run({ crawl });
}
