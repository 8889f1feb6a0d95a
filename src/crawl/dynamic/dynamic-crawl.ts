import type { PageOutcome, QueuedPage } from '../../dataset/page.js';
import type { Entry, PageReading } from '../../extract/page-reader.js';
import type { StartLinks } from '../../model/crawl-profile.js';
import { ARTICLE_CALLBACK } from '../../model/definition.js';
import { CUT_SHORT } from '../../model/source-reasons.js';
import { hasMark, markOf } from '../../text/url-marks.js';
import type { CrawlSession } from '../crawl-session.js';
import type { FetchRequest, FetchResponse, ListingRequest, PageSource } from '../fetch/fetcher.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import type { Outages } from '../politeness/outages.js';
import type { VersionKeeper } from '../revisit/version-keeper.js';
import { keepEntries } from './entry-keeper.js';
import { fillFields, type Requester } from './further-requests.js';
import { requestShaper } from './page-request.js';

const AS_ARTICLE = { callback: ARTICLE_CALLBACK, follow: false };

export interface DynamicParts {
  readonly enqueuer: Enqueuer;
  readonly outages: Outages;
  readonly versions: VersionKeeper;
}

/** What JSON, forms, `ajax_nested_list` and PAGINATED_LISTINGS add to a crawl. Other spiders never load it. */
export class DynamicCrawl {
  readonly #session: CrawlSession;
  readonly #parts: DynamicParts;
  readonly #shaped: ReturnType<typeof requestShaper>;
  readonly #requester: Requester;

  constructor(session: CrawlSession, parts: DynamicParts) {
    const { input, scheduler, fetcher, signal } = session;
    const { definition } = input.order;
    this.#session = session;
    this.#parts = parts;
    this.#shaped = requestShaper(definition);
    this.#requester = {
      settings: definition.settings ?? {},
      objectionTo: (url) => parts.enqueuer.objectionTo(url),
      accessTo: (url) => parts.outages.accessTo(url),
      async send(request) {
        const url = new URL(request.url);
        // The page that asks holds a slot already.
        const turn = await scheduler.turn(url.host, 'auxiliary');
        try {
          const answer = await fetcher.fetch({ ...request, signal });
          turn.end(answer);
          parts.outages.observe(url, answer);
          session.cookies.login?.check({ askedUrl: request.url, source: 'link' }, answer);
          return answer;
        } catch (error) {
          // Such a fault, like an expired login, is the whole crawl's and not this field's.
          session.fail(error);
          throw error;
        }
      },
    };
  }

  sourceFor(page: QueuedPage): PageSource {
    return { fetch: (request) => this.#session.fetcher.fetch(this.#requestFor(page, request)) };
  }

  /** Fills the fields that need further requests, and says so if a list's next page is out of bounds. */
  async complete(page: QueuedPage, reading: PageReading): Promise<PageReading> {
    if (reading.junk !== undefined && !this.#requester.settings.KEEP_JUNK) return reading;
    const objections = reading.links
      .filter(({ visit }) => visit.paging)
      .map(({ url }) => this.#parts.enqueuer.objectionTo(new URL(url)));
    const [objection] = objections;
    const isCut = objection && !objection.includes('exclusionPatterns') && !objections.includes(null);
    if (isCut) return { ...reading, errors: [`${CUT_SHORT}${objection}`, ...reading.errors] };
    return fillFields(reading, page.url, this.#requester);
  }

  keepEntries(page: QueuedPage, entries: readonly Entry[], { archivedAt }: FetchResponse): StartLinks {
    keepEntries(this.#session, this.#parts.versions, page, entries, archivedAt);
    return { all: entries.length, toItems: entries.length };
  }

  /** An ETag says nothing of a Link header, another form's answer or a page's comments, so these are always read. */
  withValidators(page: QueuedPage, { pending }: PageReading, answer: FetchResponse): FetchResponse {
    const { kind } = this.#shaped(
      { url: page.url, kind: 'page', signal: this.#session.signal },
      JSON.parse(page.visit),
    );
    return pending || kind === 'file' ? { ...answer, headers: {} } : answer;
  }

  /** Its links were queued as the browser came upon them. */
  outcomeOfListing({ listing }: FetchResponse): PageOutcome {
    if (!listing) return { result: 'failed', reason: 'it is no HTML page, so a browser cannot click through it' };
    return { result: 'done', reason: listing.warning, taken: { all: listing.links, toItems: listing.links } };
  }

  #requestFor(page: QueuedPage, request: FetchRequest): FetchRequest {
    if (page.kind === 'sitemap') return request;
    if (!hasMark(page.url, 'listing')) return this.#shaped(request, JSON.parse(page.visit));
    const index = Number(markOf(page.url).split('=')[1]) - 1;
    const written = this.#requester.settings.PAGINATED_LISTINGS?.[index];
    const take: ListingRequest['take'] = (urls) => {
      if (this.#session.signal.aborted) return;
      try {
        this.#parts.enqueuer.addLinks(
          urls.map((url) => ({ url, visit: AS_ARTICLE })),
          page,
        );
      } catch (error) {
        this.#session.fail(error);
      }
    };
    return written ? { ...request, url: written.url, listing: { ...written, take } } : request;
  }
}
