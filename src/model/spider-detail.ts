import * as z from 'zod';
import type { Definition } from './definition.js';
import { fleetSpider } from './fleet-views.js';
import { heldCrawl } from './held-crawl.js';
import { jobView } from './run-views.js';
import { listOf, maybeText, text, type View } from './view-parts.js';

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
  jobs: listOf(jobView.extend({ run: text })).describe('Its part in its latest 30 runs, newest first'),
});
