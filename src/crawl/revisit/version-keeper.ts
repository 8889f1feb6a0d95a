import type { NewPage, QueuedPage } from '../../dataset/page.js';
import { fingerprintOf, hasChanged } from '../../dataset/record/fingerprint.js';
import { type PageRecord, type Records, recipeOf } from '../../dataset/record/records.js';
import type { Validators } from '../../dataset/stored-readings.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import { urlCleanerOf } from '../../extract/links/clean-url.js';
import type { CrawlSession } from '../crawl-session.js';
import type { CachedPage } from '../page-cache.js';
import { withinTimeLimit } from '../time-limit.js';
import type { RevisitRules } from './revisit-rules.js';

const AS_START_PAGE = { listedNow: null, isLinked: 1, isInHeldCrawl: 0 };

const carriedIn = (visit: string | null): string => JSON.stringify(JSON.parse(visit ?? '{}').carried ?? {});

/** Compares what a spider's pages give with what has been published of them. */
export class VersionKeeper {
  readonly #session: CrawlSession;
  readonly #records: Records;
  readonly #rules: RevisitRules;
  readonly #recipe: string;
  readonly #clean: (url: string) => string;

  constructor(session: CrawlSession, records: Records, rules: RevisitRules) {
    this.#session = session;
    this.#records = records;
    this.#rules = rules;
    this.#recipe = recipeOf(session.input.crawl.definitionHash);
    this.#clean = urlCleanerOf(session.input.order.definition);
  }

  /** Of the published version, where the server's word that it still stands would settle the matter. */
  validatorsOf(page: QueuedPage): Validators | undefined {
    const record = page.source === 'revisit' ? this.#records.at(page.identity) : undefined;
    if (!record || record.goneAt !== null || (record.etag ?? record.lastModified) === null) return undefined;
    return carriedIn(record.visit) === carriedIn(page.visit) ? record : undefined;
  }

  /** Whether a harvested page that comes to hand is to be compared with what was published. */
  asksAgain(page: NewPage, archivedAt?: number): boolean {
    const record = this.#records.at(page.identity);
    return (record && this.#session.input.replay?.isCurrent(record, archivedAt)) ?? this.#isAskedAgain(page, record);
  }

  noteUnchanged(page: QueuedPage): void {
    this.#records.putUnchanged(page.identity);
  }

  /** Returns whether the page has changed since it was published, so that its items are to be published again. */
  note(page: QueuedPage, { items, canonical }: CachedPage, validators: Validators): boolean {
    if (items.length === 0 || page.items > 0) return false;
    const { identity } = page;
    const record = this.#records.at(identity);
    const isHarvested = this.#session.recorder.isHarvested(identity);
    if (isHarvested && !this.#isAskedAgain(page, record)) return false;
    const fingerprint = fingerprintOf(items.map((item) => JSON.parse(item)));
    const isMended =
      this.#session.recorder.counts.incremental && this.#session.input.replay?.published.hasAll(items) === false;
    const isChanged =
      record !== undefined &&
      (record.goneAt !== null || isMended || hasChanged(record, fingerprint, record.recipe === this.#recipe));
    const named = canonical ? canonicalUrl(this.#clean(canonical)) : null;
    this.#records.putVersion(
      {
        identity,
        url: this.#clean(page.url),
        change: record ? (isChanged ? 'changed' : 'unchanged') : 'new',
        canonical: named === identity ? null : named,
        recipe: this.#recipe,
        ...validators,
      },
      fingerprint,
    );
    // A page may have moved to the address of one of its copies, which the end of the crawl will tell.
    return isChanged || (isHarvested && !record);
  }

  /** A start page is read by every crawl for its links, but its item comes back only as any other's would. */
  #isAskedAgain({ source }: NewPage, record: PageRecord | undefined): boolean {
    if (source === 'revisit' || !record) return source === 'revisit';
    const { replay } = this.#session.input;
    // An entry has been through `asksAgain`, with the time of its list.
    if (replay) return source === 'entry' || replay.isCurrent(record);
    const now = Date.now();
    if (this.#rules.isDue({ ...record, ...AS_START_PAGE }, now)) return true;
    return withinTimeLimit(() => this.#rules.isScheduled(record, now));
  }
}
