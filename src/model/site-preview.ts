// What `crawlctl add --preview` finds, and what its child process is asked.
import type { CrawlOrder } from './crawl-messages.js';

export interface PreviewedSource {
  readonly url: string;
  /** Null when it was not read. */
  readonly entries: number | null;
  /** Why it could not be read. */
  readonly error: string | null;
}

export interface PreviewedArticle {
  readonly url: string;
  readonly title: string | null;
  readonly author: string | null;
  readonly publishedDate: string | null;
  readonly characters: number;
  readonly reason: string | null;
}

export interface PassedOver {
  readonly reason: string;
  readonly count: number;
  /** The first few. */
  readonly urls: readonly string[];
}

export interface SitePreview {
  /** The feeds and sitemaps. */
  readonly sources: readonly PreviewedSource[];
  readonly articles: readonly PreviewedArticle[];
  readonly passedOver: readonly PassedOver[];
  /** How many pages answered, and how many more a crawl would go on to. */
  readonly read: number;
  readonly unread: number;
}

export interface PreviewOrder extends Pick<CrawlOrder, 'workspace' | 'project' | 'definition'> {
  readonly task: 'preview';
}
