// What `crawlctl add --preview` finds, and what its child process is asked.
import * as z from 'zod';
import type { CrawlOrder } from './crawl-messages.js';
import { flag, listOf, maybeNumber, maybeText, number, text, type View } from './view-parts.js';

export type PreviewedSource = SitePreview['sources'][number];
export type PreviewedArticle = SitePreview['articles'][number];
export type PassedOver = SitePreview['passedOver'][number];
export type SitePreview = View<typeof sitePreview>;
const sitePreview = z.object({
  sources: listOf(
    z.object({
      url: text,
      entries: maybeNumber.describe('Null when it was not read'),
      error: maybeText.describe('Why it could not be read'),
    }),
  ).describe('The feeds and sitemaps'),
  articles: listOf(
    z.object({
      url: text,
      title: maybeText,
      author: maybeText,
      publishedDate: maybeText,
      characters: number,
      reason: maybeText,
    }),
  ),
  passedOver: listOf(z.object({ reason: text, count: number, urls: listOf(text).describe('The first few') })),
  read: number.describe('How many pages answered'),
  unread: number.describe('How many more a crawl would go on to, at least'),
});

export type SitePreviewReply = View<typeof sitePreviewReply>;
export const sitePreviewReply = sitePreview.extend({
  url: text,
  name: text,
  isTaken: flag.describe('The project already has a spider of this name'),
});

export interface OfferedSite {
  readonly url: string;
  readonly name?: string | undefined;
}

export type AddedSpider = View<typeof addedSpider>;
export const addedSpider = z.object({ project: text, spider: text, url: text, file: text });

export interface PreviewOrder extends Pick<CrawlOrder, 'workspace' | 'project' | 'definition'> {
  readonly task: 'preview';
}
