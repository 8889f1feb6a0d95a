// What the routes about one spider have in common.
import * as z from 'zod';
import { parseCrawlChoice } from '../../app/inspect/crawl-choice.js';
import type { CrawlQuery } from '../../model/crawl-views.js';
import type { OfCrawl } from '../../model/routes/crawl-routes.js';
import type { SpiderName } from '../../text/names.js';
import { censored } from '../secret-censor.js';
import type { Api } from './typed-routes.js';

export const SPIDER = '/projects/:project/spiders/:spider';
export const crawl: z.ZodType<string | undefined> = z
  .string()
  .max(20)
  .describe("latest (the default), published, trial or a crawl's number")
  .optional();
export const url: z.ZodString = z.string().min(1).max(8192).describe("A URL, or a path on the spider's site");

type SpiderCensor = (answer: object, call: { readonly params: SpiderName }) => Promise<object>;

export function spiderCensor(api: Api): SpiderCensor {
  return (answer, { params }) => censored(api, params, answer);
}

export function crawlOf(name: SpiderName, { crawl = 'latest' }: OfCrawl): CrawlQuery {
  return { ...name, crawl: parseCrawlChoice(crawl) };
}

/** The start of a route that shows one crawl. */
export function crawlViewOf(api: Api): { shared: true; censor: SpiderCensor; query: z.ZodType<OfCrawl> } {
  return { shared: true, censor: spiderCensor(api), query: z.strictObject({ crawl }) };
}
