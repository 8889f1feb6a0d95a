// Published pages that are no longer at their address: they have moved, or they are gone.
import { canonicalUrl } from '../../extract/canonical-url.js';
import { cleanIdentity } from '../../extract/links/clean-url.js';
import { withoutLogin } from '../../text/web-url.js';
import { IS_MISSING } from '../lost-pages.js';
import { dropCopy } from './copies.js';
import { type CrawlVersions, VERSION_ROW, type Version } from './crawl-versions.js';
import { hasChanged, isCopy, isEdition } from './fingerprint.js';
import { type PageRecord, type RecordSettings, Records } from './records.js';
import { isWithdrawn } from './withdrawal.js';

interface Answer {
  readonly identity: string;
  readonly result: string;
  readonly reason: string | null;
  readonly status: number | null;
  readonly isMissing: number | null;
  readonly pageType: string | null;
  /** The crawl went there for its own sake, and not only because it was redirected. */
  readonly isLinked: number;
}

const ANSWER = `SELECT identity, result, reason, status, ${IS_MISSING} AS isMissing, page_type AS pageType,
  redirected_from IS NULL AS isLinked FROM pages`;
const PERMANENT = new Set([301, 308]);
const MOST_HOPS = 20;
/** More new pages than this with a published page's text are a wall, which the checks must see. */
const MOST_RENAMED_ALIKE = 2;

export class Departures {
  readonly #versions: CrawlVersions;
  readonly #rules: RecordSettings;
  readonly #records: Records;
  readonly #answerAt: (identity: string) => Answer | undefined;
  readonly #recordBehind: (identity: string) => number | undefined;
  /** By identity: the records whose pages are not there, and have not been found elsewhere. */
  readonly #missing = new Map<string, { readonly record: PageRecord; readonly lastHop: string }>();

  constructor(versions: CrawlVersions, rules: RecordSettings) {
    const { dataset, crawl } = versions;
    this.#versions = versions;
    this.#rules = rules;
    this.#records = new Records(dataset, crawl);
    const answer = dataset.prepare<[number, string], Answer>(`${ANSWER} WHERE crawl = ? AND identity = ?`);
    const behind = dataset.prepare<[string], number>('SELECT record FROM harvested WHERE identity = ?').pluck();
    this.#answerAt = (identity) => answer.get(crawl, identity);
    this.#recordBehind = (identity) => behind.get(identity);
  }

  /** A page that redirects to an edition of itself has moved. One that redirects to any other real page is missing. */
  followRedirects(): void {
    const { dataset, crawl } = this.#versions;
    const sql = `${ANSWER} WHERE +crawl = :crawl AND (result = 'redirected' OR ${IS_MISSING})
      AND EXISTS (SELECT 1 FROM records WHERE identity = pages.identity)
      AND identity NOT IN (SELECT coalesce(owner, identity) FROM versions WHERE crawl = :crawl AND change != 'copy')`;
    for (const asked of dataset.prepare<object, Answer>(sql).all({ crawl })) {
      const record = this.#records.at(asked.identity) as PageRecord;
      const landing = this.#landingOf(asked);
      if (!landing) continue;
      const version = this.#versions.at(landing.identity);
      const known = this.#records.get(this.#recordBehind(landing.identity) ?? 0) as PageRecord | undefined;
      const found = landing.isMissing ? undefined : (version ?? known);
      // A passing redirect to a page that nothing links to may lead to a wall.
      const isMeant = landing.isLinked || PERMANENT.has(asked.status ?? 0);
      if (found && isEdition(record, found)) {
        if (version?.change === 'new') this.#move(record, version);
        else if (known?.id !== record.id) this.#versions.mark(record.identity, 'copy', landing.identity);
      } else if (landing.isMissing || (isMeant && (found || landing.result === 'done'))) {
        this.#missing.set(record.identity, { record, lastHop: landing.identity });
      }
    }
  }

  /** A new page with the very text of a published one, or nearly that of a missing one, is that page renamed. */
  findRenamed(): void {
    const { dataset, crawl } = this.#versions;
    if (!this.#rules.cleansUrls || !dataset.prepare('SELECT 1 FROM records').get()) return;
    const sql = `${VERSION_ROW} WHERE crawl = :crawl AND change = 'new' AND items > 0 AND sketch IS NOT NULL
      AND EXISTS (SELECT 1 FROM records WHERE title = versions.title OR text = versions.text) AND text IN
      (SELECT text FROM versions WHERE crawl = :crawl AND change = 'new' GROUP BY text HAVING count(*) <= ${MOST_RENAMED_ALIKE})`;
    const moved = new Set<number>();
    for (const version of dataset.prepare<object, Version>(sql).all({ crawl })) {
      for (const record of this.#records.lookalikesOf(version).map((id) => this.#records.get(id))) {
        // Some sites answer every address that they no longer know with their front page.
        const isListing = this.#answerAt(record.identity)?.pageType === 'listing';
        const isAway = this.#missing.has(record.identity) || record.goneAt !== null || isListing;
        const now = this.#versions.at(record.identity);
        if (moved.has(record.id) || !isCopy(now ?? record, version)) continue;
        const isSame = (now ?? record).text === version.text;
        if (!now && (isAway || (isSame && !this.#rules.incremental))) {
          this.#move(record, version);
          moved.add(record.id);
        } else if (isSame && this.#rules.incremental && this.#recordBehind(record.identity)) {
          dropCopy(this.#versions, version.identity, record.identity);
        } else continue;
        break;
      }
    }
  }

  markGone(now: number): void {
    const { dataset, crawl } = this.#versions;
    const sql = `SELECT count(*) FROM versions WHERE crawl = ? AND change IN ('new', 'changed', 'unchanged', 'copy')`;
    const absences = {
      missing: [...this.#missing.values()].filter(({ record }) => record.goneAt === null).length,
      present: dataset.prepare<[number], number>(sql).pluck().get(crawl) ?? 0,
    };
    for (const [identity, { record, lastHop }] of this.#missing) {
      const isGone = record.goneAt !== null || isWithdrawn(absences, record.missingSince, now);
      this.#versions.mark(identity, record.goneAt !== null ? 'absent' : isGone ? 'gone' : 'missing');
      if (isGone) this.#versions.excuse(lastHop);
    }
  }

  #landingOf(asked: Answer): Answer | undefined {
    const identityOf = this.#rules.cleansUrls ? cleanIdentity : canonicalUrl;
    let answer: Answer | undefined = asked;
    for (let hops = 0; answer?.result === 'redirected' && hops < MOST_HOPS; hops++) {
      answer = this.#answerAt(identityOf(answer.reason?.replace(/^to /, '') ?? ''));
    }
    return answer?.result === 'redirected' || answer?.result === 'junk' ? undefined : answer;
  }

  #move(record: PageRecord, version: Version): void {
    const isChanged = record.goneAt !== null || hasChanged(record, version, record.recipe === version.recipe);
    // A page that the operator had forgotten is published again in any case.
    const isDropped = this.#rules.incremental && !isChanged && this.#recordBehind(record.identity) !== undefined;
    this.#versions.mark(version.identity, isChanged ? 'changed' : 'unchanged', record.identity);
    if (isDropped) this.#versions.dropItems(version.identity, `it was published as ${withoutLogin(record.url)}`);
    if (this.#missing.delete(record.identity)) this.#versions.excuse(record.identity);
  }
}
