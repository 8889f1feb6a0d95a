import * as z from 'zod';
import { crawlSummary } from './crawl-views.js';
import type { Definition } from './definition.js';
import { fleetSpider } from './fleet-views.js';
import { heldCrawl } from './held-crawl.js';
import { jobView } from './run-views.js';
import { flag, listOf, maybeText, text, type View } from './view-parts.js';

export type SpiderJob = View<typeof spiderJob>;
const spiderJob = jobView.extend({
  run: text,
  trial: flag,
  lists: flag.describe('Part of a batch or a recrawl'),
  hold: z
    .enum(['waiting', 'accepted', 'replaced', 'turned-down'])
    .nullable()
    .describe('For a job that was held: what has become of its crawl'),
});

export type SpiderDetail = View<typeof spiderDetail>;
export const spiderDetail = z.object({
  spider: fleetSpider,
  definition: z
    .custom<Definition | null>()
    .describe(
      "As in schemas/, with the project's defaults and secrets as ***; null if faulty, or only a command's name",
    ),
  file: maybeText.describe('Relative to the workspace'),
  warnings: listOf(text),
  held: heldCrawl.nullable(),
  jobs: listOf(spiderJob).describe('Its part in its latest 30 runs, newest first'),
  crawls: listOf(crawlSummary).describe('Its latest 30 crawls, and the published and the held one, newest first'),
});
