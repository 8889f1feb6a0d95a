// What `crawlctl test` finds, and what its child process is asked.
import * as z from 'zod';
import type { Definition, Json } from './definition.js';
import { flag, listOf, maybeText, number, numbers, text, time, type View } from './view-parts.js';
import type { Workspace } from './workspace.js';

export const items = listOf(z.custom<Json>());

const ruleMatch = z.object({
  rule: maybeText.describe('The part of the definition that takes it, such as `start_urls` or `rules[2]`'),
  callback: maybeText,
  reason: maybeText.describe('Why a crawl would leave it alone'),
});

/** What a definition makes of a URL. */
export type UrlVerdict = View<typeof urlVerdict>;
export const urlVerdict = ruleMatch.extend({
  wanted: flag.describe('Whether a crawl that came upon it would fetch it, if robots.txt allows'),
  follow: flag,
});

export type TestedLink = UrlTest['links'][number];
export type UrlTest = View<typeof urlTest>;
export const urlTest = z.object({
  url: text,
  startedAt: time,
  endedAt: time,
  verdict: urlVerdict,
  robots: z.enum(['allowed', 'forbidden', 'unavailable', 'not-obeyed']).describe('For the last URL that was asked for'),
  crawlDelaySeconds: number,
  redirects: listOf(z.object({ url: text, status: number, to: text })),
  response: z
    .object({
      url: text,
      status: number,
      headers: z.record(text, text.optional()),
      bytes: number,
      milliseconds: number,
    })
    .nullable()
    .describe('Null when no page came'),
  links: listOf(ruleMatch.extend({ url: text, followed: flag })).describe('The first 5,000; `linkCounts` counts all'),
  judgement: z
    .object({ isArticle: flag, reason: text })
    .nullable()
    .describe('What the articles preset makes of the page; null for a page that it does not judge'),
  linkCounts: numbers('found', 'followed'),
  items,
  errors: listOf(text),
  logs: listOf(text),
});

export interface ProbeOrder {
  /** `judge` only applies the rules, and sends no request. */
  readonly task: 'test' | 'judge';
  readonly definition: Definition;
  readonly url: string;
  /** Of the link that was typed, for a pattern that looks for one. */
  readonly fragment?: string | undefined;
  readonly callback?: string;
  readonly refusePrivate?: boolean;
  /** Read the page from the spider's archive, and not from its site. */
  readonly archive?: ArchiveOrder['archive'] | undefined;
}

export type ArchiveTest = View<typeof archiveTest>;
export const archiveTest = z.object({
  pages: listOf(
    z.object({
      url: text,
      archivedAt: time,
      callback: text,
      reason: maybeText.describe('What the articles preset makes of the page'),
      items,
      errors: listOf(text),
    }),
  ).describe('Newest first'),
  passedOver: number.describe('How many pages among those the definition has no callback for'),
  logs: listOf(text),
});

export interface ArchiveOrder {
  readonly task: 'archive';
  readonly definition: Definition;
  readonly archive: { readonly workspace: Workspace; readonly project: string };
  readonly limit: number;
}
