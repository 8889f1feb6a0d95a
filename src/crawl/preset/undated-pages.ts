import type { KnownPages, TypeCounts } from '../../dataset/known-pages.js';
import type { QueuedPage } from '../../dataset/page.js';
import type { PageType } from '../../model/page-types.js';
import { MB } from '../../model/units.js';
import type { CrawlSession } from '../crawl-session.js';
import type { FetchResponse, PageSource } from '../fetch/fetcher.js';

const PAGES_TO_A_POST = 5;
/** Before the crawl is over, this many undated pages show what kind of site it is. */
const ENOUGH_PAGES = 30;
const MOST_KEPT_BYTES = 8 * MB;

export interface SiteCounts {
  readonly posts: number;
  /** Pages of text without a date. */
  readonly undated: number;
  readonly hasFeed: boolean;
}

/** Whether a site's undated pages are its articles, as in a manual, or the static pages beside its articles. */
export function takesUndated({ posts, undated, hasFeed }: SiteCounts): boolean {
  return hasFeed ? posts === 0 && undated > 0 : posts * PAGES_TO_A_POST < undated;
}

/** Passes over the pages that have no date, and comes back to them if they turn out to be articles. */
export class UndatedPages {
  readonly #session: CrawlSession;
  readonly #known: KnownPages;
  readonly #counts: { -readonly [Key in keyof SiteCounts]: SiteCounts[Key] };
  /** So that coming back to a page costs the site no request. */
  readonly #answers = new Map<number, FetchResponse>();
  #keptBytes = 0;
  readonly #enough: number;
  /** Which of the pages that were passed over have had their second look. */
  #reopened: 'none' | 'listed' | 'all' = 'none';

  constructor(session: CrawlSession, known: KnownPages, { post = 0, document = 0, undated = 0 }: TypeCounts) {
    this.#session = session;
    this.#known = known;
    this.#counts = { posts: post, undated: document + undated, hasFeed: false };
    this.#enough = Math.min(ENOUGH_PAGES, session.recorder.pagesLeft / 4);
  }

  get areArticles(): boolean {
    return this.#reopened === 'all' || (this.#counts.undated >= this.#enough && takesUndated(this.#counts));
  }

  noteFeed(): void {
    this.#counts.hasFeed = true;
  }

  note(page: QueuedPage, type: PageType, answer: FetchResponse): void {
    if (this.#answers.delete(page.id) || this.#known.get(page.identity)) return;
    if (type === 'post') this.#counts.posts += 1;
    if (type === 'document' || type === 'undated') this.#counts.undated += 1;
    if (type !== 'undated' || this.#keptBytes + answer.body.length > MOST_KEPT_BYTES) return;
    this.#keptBytes += answer.body.length;
    this.#answers.set(page.id, answer);
  }

  keptAnswerTo({ id }: QueuedPage): PageSource | undefined {
    const answer = this.#answers.get(id);
    return answer && { fetch: async () => answer };
  }

  /** Call when nothing is in flight. Says whether it queued any page. */
  feed(): boolean {
    const which = takesUndated(this.#counts) ? 'all' : 'listed';
    if (this.#reopened === 'all' || this.#reopened === which) return false;
    this.#reopened = which;
    const count = this.#known.requeueUndated(which === 'all');
    if (count === 0) return false;
    this.#session.recorder.reopen(count);
    this.#session.frontier.load();
    return true;
  }
}
