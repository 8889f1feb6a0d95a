import type { SpiderStats } from '../crawl-views.js';
import type { SpiderFindings } from '../finding-views.js';
import type { HeldPreview, LostPages } from '../held-crawl.js';
import type { HookState } from '../hooks.js';
import type { ItemAnalysis } from '../item-analysis.js';
import type { SpiderDetail } from '../spider-detail.js';
import type { Warning } from '../warnings.js';
import type { OfCrawl } from './crawl-routes.js';

export interface AcceptRequest {
  /** By default, all that are held. */
  readonly spiders?: readonly string[];
  /** Without spiders: all that are degraded, too. */
  readonly degraded?: boolean;
  /** By spider: a held crawl's `version`, or a degraded spider's `lastRun`. One that has moved on since is refused. */
  readonly shown?: Readonly<Record<string, string>> | undefined;
}

export interface Acceptance {
  readonly spider: string;
  /** True for a held crawl. A degraded spider's crawl was published when it ended. */
  readonly published: boolean;
  /** Null only for a degraded spider that has no count, or no file. */
  readonly items: number | null;
  readonly output: string | null;
  /** The warnings that are now normal. */
  readonly cleared: readonly Warning[];
  /** Those that accepting does not move, such as a limit in `safetyChecks`. The next crawl can raise them again. */
  readonly standing: readonly Warning[];
  /** Its `afterSpider` hook, if the project has one and a crawl was published. */
  readonly hook?: HookState | undefined;
}

export interface AcceptReply {
  readonly project: string;
  readonly accepted: readonly Acceptance[];
  readonly refused: readonly { readonly spider: string; readonly detail: string }[];
}

export interface SpiderRoutes {
  'POST /projects/:project/accept': { body: AcceptRequest; reply: AcceptReply };
  'GET /projects/:project/spiders/:spider': { reply: SpiderDetail };
  'GET /projects/:project/spiders/:spider/findings': { reply: SpiderFindings };
  'GET /projects/:project/spiders/:spider/held': { reply: HeldPreview };
  'GET /projects/:project/spiders/:spider/held/lost': {
    query: { readonly limit?: number | undefined; readonly offset?: number | undefined };
    reply: LostPages;
  };
  'GET /projects/:project/spiders/:spider/stats': { query: OfCrawl; reply: SpiderStats };
  'GET /projects/:project/spiders/:spider/analysis': {
    query: OfCrawl & { readonly edition?: string | undefined };
    reply: ItemAnalysis;
  };
}
