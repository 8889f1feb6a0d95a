import type { PageOutcome, QueuedPage } from '../dataset/page.js';
import { redirectSigns } from '../extract/junk/redirect-signs.js';
import type { Link, PageReader, PageReading, Scrutiny, Visit } from '../extract/page-reader.js';
import type { StartLinks } from '../model/crawl-profile.js';
import type { Definition } from '../model/definition.js';
import type { Enqueuer } from './frontier/enqueuer.js';
import type { CachedPage } from './page-cache.js';
import { withinTimeLimit } from './time-limit.js';

const MOST_START_PAGES = 100;

/** Why a page that was read gives no item. */
export type Loss = Pick<PageOutcome, 'result' | 'reason'>;

/** Says which of a spider's pages are junk or blank, and notes what the end of the crawl needs to know of the rest. */
export class PageJudge {
  readonly #reader: PageReader;
  readonly #enqueuer: Enqueuer;
  readonly #incremental: boolean;
  readonly #keepsJunk: boolean;
  readonly #startPages = new Set<string | undefined>();

  constructor({ settings = {} }: Definition, reader: PageReader, enqueuer: Enqueuer) {
    this.#reader = reader;
    this.#enqueuer = enqueuer;
    this.#incremental = settings.DELTAFETCH_ENABLED === true;
    this.#keepsJunk = settings.KEEP_JUNK === true;
  }

  scrutinyOf({ askedUrl, source }: QueuedPage): Scrutiny | undefined {
    if (this.#keepsJunk && !this.#incremental) return undefined;
    return { askedUrl, isStart: source === 'start' };
  }

  lossIn(page: QueuedPage, { junk, blank, listing, items, links, errors }: PageReading): Loss | undefined {
    if (!junk && !blank && !listing) return undefined;
    const isStart = page.source === 'start';
    const leadsToItems = isStart && items.length === 0 && this.takenOf(page, links).toItems > 1;
    if (junk && !this.#keepsJunk && !leadsToItems) return { result: 'junk', reason: junk };
    const givesItems = items.length > 0 || blank !== undefined;
    if (givesItems && !isStart && !this.#keepsJunk && this.#startPages.has(listing)) {
      return { result: 'junk', reason: 'it shows a start page in place of its own content' };
    }
    if (!blank || !this.#incremental) return undefined;
    // A start page is there for its links, and every crawl reads it anyway.
    return isStart ? { result: 'done', reason: errors.join('; ') || blank } : { result: 'blank', reason: blank };
  }

  notesOn(page: QueuedPage, { links, items, signs, listing, taken }: CachedPage): Pick<PageOutcome, 'signs' | 'taken'> {
    const isStart = page.source === 'start';
    const isRemembered = isStart && listing && items.length === 0 && this.#startPages.size < MOST_START_PAGES;
    if (isRemembered) this.#startPages.add(listing);
    return {
      taken: taken ?? (isStart ? this.takenOf(page, links) : undefined),
      signs: signs && !this.#keepsJunk ? { ...signs, identity: page.identity } : undefined,
    };
  }

  takenOf(page: QueuedPage, links: readonly Link[]): StartLinks {
    const taken = links.filter(({ url, place }) => {
      const target = URL.parse(url);
      return target !== null && url !== page.url && (place === 'feed' || this.#enqueuer.objectionTo(target) === null);
    });
    const mayGiveItem = ({ visit, place }: Link): boolean =>
      visit.callback !== null && place !== 'menu' && place !== 'aside';
    return { all: taken.length, toItems: taken.filter(mayGiveItem).length };
  }

  /** The page as its redirect's target takes it over. */
  redirected(page: QueuedPage, { href: url }: URL): QueuedPage {
    if (page.kind === 'sitemap') return page;
    const redirect = { askedUrl: page.askedUrl, visit: JSON.parse(page.visit), url };
    return { ...page, visit: JSON.stringify(withinTimeLimit(() => this.#reader.visitForRedirect(redirect))) };
  }

  signsOfRedirect(page: QueuedPage, target: URL): PageOutcome['signs'] {
    const visit: Visit = JSON.parse(page.visit);
    if ((visit.asked ?? visit).callback === null || this.#keepsJunk) return undefined;
    const signs = redirectSigns(page.askedUrl, target, this.#reader.visitForStartUrl(target.href).callback !== null);
    const [identity, landing] = [this.#enqueuer.identityOf(page.askedUrl), this.#enqueuer.identityOf(target.href)];
    // A page that only hands out a session id has not left.
    if (identity === landing) return undefined;
    return { ...signs, identity, target: landing };
  }
}
