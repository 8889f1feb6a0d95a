import type { PageOutcome, QueuedPage } from '../dataset/page.js';
import type { Definition } from '../model/definition.js';
import { errorMessage } from '../model/user-error.js';
import { describeStatus } from './describe-status.js';
import { canonicalUrl } from './extract/canonical-url.js';
import type { Fields, PageReader, PageReading, Visit } from './extract/page-reader.js';
import type { FetchFailure, FetchResponse } from './fetch/fetcher.js';
import type { Intake } from './intake.js';
import { locationOf, MAX_REDIRECTS, metaRefreshOf, webUrl } from './redirects.js';
import { soonWithinTimeLimit } from './time-limit.js';

const REFUSALS = new Set([401, 403, 429]);

export interface HandlerParts {
  readonly definition: Definition;
  readonly reader: PageReader;
  readonly intake: Intake;
  /** Entries of a sitemap that changed before this time are left out. */
  readonly sitemapSince: number | null;
  readonly signal: AbortSignal;
  settle(page: QueuedPage, outcome: PageOutcome, items?: readonly string[]): void;
}

type Measures = Omit<PageOutcome, 'result' | 'reason'>;

/** Turns the last answer for a page into its result, its items and further pages. */
export class PageHandler {
  readonly #parts: HandlerParts;

  constructor(parts: HandlerParts) {
    this.#parts = parts;
  }

  async handle(page: QueuedPage, answer: FetchResponse | FetchFailure, effort: Measures): Promise<void> {
    const { settle } = this.#parts;
    if (!answer.ok) {
      return settle(page, {
        ...effort,
        result: answer.fault === 'challenged' ? 'refused' : 'failed',
        reason: answer.detail,
      });
    }
    const { status } = answer;
    const measures = { ...effort, status, bytes: answer.transferred };
    const isRead = status >= 200 && status < 300;
    const target = locationOf(answer) ?? (isRead ? await metaRefreshOf(answer) : null);
    if (target !== null) {
      const url = new URL(target);
      if (this.#recordRedirect(page, url, measures)) this.#parts.intake.addRedirect(url, page);
    } else if (status === 304) {
      settle(page, { ...measures, result: 'done' });
    } else if (!isRead) {
      settle(page, {
        ...measures,
        result: REFUSALS.has(status) ? 'refused' : 'failed',
        reason: describeStatus(status),
      });
    } else if (page.kind === 'sitemap') {
      await this.#readSitemap(page, answer, measures);
    } else {
      const landing = this.#landing(page, answer, measures);
      if (landing) await this.#readPage(landing, answer, measures);
    }
  }

  /** Returns whether the redirect is to be followed. */
  #recordRedirect(page: QueuedPage, url: URL, measures: Measures): boolean {
    const { intake, settle } = this.#parts;
    const objection = intake.objectionTo(url, page);
    if (page.redirects >= MAX_REDIRECTS) {
      settle(page, { ...measures, result: 'failed', reason: `a redirect loop: over ${MAX_REDIRECTS} redirects` });
    } else if (objection !== null) {
      const result = page.depth === 0 ? 'failed' : 'skipped';
      settle(page, { ...measures, result, reason: `a redirect was not followed: ${objection}` });
    } else {
      settle(page, { ...measures, result: 'redirected', reason: `to ${withoutCredentials(url.href)}` });
      return true;
    }
    return false;
  }

  /** The page that an answer belongs to: a browser follows redirects by itself. */
  #landing(page: QueuedPage, answer: FetchResponse, measures: Measures): QueuedPage | null {
    const landed = answer.url === page.url ? null : webUrl(answer.url);
    if (landed === null || canonicalUrl(landed) === page.identity) return page;
    const url = new URL(landed);
    return this.#recordRedirect(page, url, { ...measures, bytes: 0 })
      ? this.#parts.intake.claimLanding(url, page)
      : null;
  }

  async #readPage(page: QueuedPage, { url, headers, body }: FetchResponse, measures: Measures): Promise<void> {
    const { reader, intake, settle, signal } = this.#parts;
    let reading: PageReading;
    try {
      reading = await soonWithinTimeLimit(() =>
        reader.read({ url, contentType: headers['content-type'], body }, this.#visitOf(page)),
      );
    } catch (error) {
      settle(page, { ...measures, result: 'failed', reason: errorMessage(error) });
      return;
    }
    if (signal.aborted) return;
    // Links, items and result are stored without a pause, so no checkpoint holds half a page.
    intake.addLinks(reading.links, page);
    const items = reading.items.map((fields) => this.#itemLine(url, fields));
    settle(page, { ...measures, result: 'done', reason: reading.errors.join('; ') || undefined }, items);
  }

  /** A start URL that no callback wants may have been redirected to a page that one does. */
  #visitOf(page: QueuedPage): Visit {
    const visit: Visit = JSON.parse(page.visit);
    return page.source === 'start' && visit.callback === null ? this.#parts.reader.visitForStartUrl(page.url) : visit;
  }

  /** A field of the definition's may be called `url`, and then it wins. */
  #itemLine(url: string, fields: Fields): string {
    const bookkeeping = { spider_name: this.#parts.definition.name, scraped_at: new Date().toISOString() };
    return JSON.stringify({ url: withoutCredentials(url), ...fields, ...bookkeeping });
  }

  async #readSitemap(page: QueuedPage, answer: FetchResponse, measures: Measures): Promise<void> {
    const { reader, intake, settle, sitemapSince, signal } = this.#parts;
    const { sitemapLinks } = await import('./sources/sitemap-links.js');
    for await (const found of sitemapLinks(answer, reader, sitemapSince)) {
      if (signal.aborted) return;
      if ('fault' in found) return settle(page, { ...measures, result: 'failed', reason: found.fault });
      for (const url of found.sitemaps) intake.addChildSitemap(url, page);
      intake.addLinks(found.links, page);
    }
    settle(page, { ...measures, result: 'done' });
  }
}

function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1');
}
