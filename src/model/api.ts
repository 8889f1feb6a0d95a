// The routes under /api/v1, as the server answers them and the dashboard calls them. Times are ISO 8601.

import type {
  CrawlActivity,
  ItemFilter,
  ItemList,
  PathTree,
  SpiderStats,
  UrlInspection,
  UrlList,
} from './crawl-views.js';
import type { ChangesPage, ChangesQuery } from './delivery.js';
import type { ProjectReport } from './fleet-report.js';
import type { FleetOverview, FleetQuery, ProjectOverview, SpiderDetail } from './fleet-views.js';
import type { HeldCrawl } from './held-crawl.js';
import type { HookState } from './hooks.js';
import type { ItemAnalysis } from './item-analysis.js';
import type { OptionsIn } from './run-options.js';
import type { CrawlSpeed, RunDetail, RunTelemetry, RunView, WorkspaceStatus } from './run-views.js';
import type { UrlTest } from './url-test.js';
import type { Warning } from './warnings.js';

export const API_PREFIX = '/api/v1';

/** Each with its HTTP status. */
export const ERROR_STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  /** The spider has no such crawl, or none with a record of URLs: an empty state rather than a fault. */
  no_crawl: 404,
  /** The request is sound, but the workspace is in no state for it, as in pausing a run that has ended. */
  conflict: 409,
  too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  busy: 429,
  internal: 500,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface FieldError {
  readonly code?: string;
  readonly path?: string;
  readonly message: string;
}

export interface ErrorReply {
  readonly error: { readonly code: string; readonly message: string; readonly errors?: readonly FieldError[] };
}

export interface StartRequest extends OptionsIn<'api'> {
  /** By default, all that are active. */
  readonly spiders?: readonly string[];
  /** Only names that the spiders' definitions declare. */
  readonly args?: Readonly<Record<string, string | number | boolean>>;
}

export interface StartedRun {
  readonly project: string;
  readonly run: string;
}

export type StartReply = StartedRun & { readonly inQueue?: boolean | undefined };

/** Without spiders, a request is for the whole run. */
export interface SteerRequest {
  readonly spiders?: readonly string[];
}

/** Without a spider, the whole run. */
export type Steered = StartedRun & { readonly spider: string | null };

/** Sent once each run has heard the request. */
export interface SteerReply {
  readonly steered: readonly Steered[];
}

export interface AcceptRequest {
  /** By default, all that are held. */
  readonly spiders?: readonly string[];
  /** Without spiders: all that are degraded, too. */
  readonly degraded?: boolean;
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

export interface LogReply {
  readonly lines: readonly string[];
  /** Ask with this for what follows. */
  readonly offset: number;
  /** The job is over, and its log has been read to the end. */
  readonly ended: boolean;
}

export interface LiveCrawlActivity extends CrawlActivity {
  readonly speed: CrawlSpeed;
}

/** `crawl` is `latest` (the default), `published`, `trial` or a crawl's number. */
interface OfCrawl {
  readonly crawl?: string;
}

type Steer<Body = SteerRequest> = { body: Body; reply: SteerReply };
type SpeedRequest = SteerRequest & { readonly pagesPerSecond: number | null };

/** By method and path below API_PREFIX. Bodies are JSON; one whose keys are all optional may be left out. */
export interface ApiRoutes {
  'GET /projects': { reply: { readonly projects: readonly ProjectOverview[] } };
  'GET /fleet': { query: FleetQuery; reply: FleetOverview };
  'GET /status': { reply: WorkspaceStatus };
  'GET /report': {
    query: { readonly project?: string };
    reply: { readonly projects: readonly ProjectReport[]; readonly warnings: readonly string[] };
  };
  'GET /held': { query: { readonly project?: string }; reply: { readonly held: readonly HeldCrawl[] } };

  'POST /projects/:project/runs': { body: StartRequest; reply: StartReply };
  /** These four reach every live run of the project. */
  'POST /projects/:project/cancel': Steer;
  'POST /projects/:project/pause': Steer<SteerRequest & { readonly drain?: boolean }>;
  'POST /projects/:project/unpause': Steer;
  /** Pages a second for each host; null returns to the definition's own rate. */
  'POST /projects/:project/speed': Steer<SpeedRequest>;
  'POST /projects/:project/mute': { body: MuteRequest; reply: MuteReply };
  'POST /projects/:project/unmute': { body: Pick<MuteRequest, 'spiders'>; reply: UnmuteReply };
  'GET /projects/:project/changes': { query: ChangesQuery; reply: ChangesPage };
  'POST /projects/:project/accept': { body: AcceptRequest; reply: AcceptReply };

  /** Newest first. */
  'GET /runs': {
    query: { readonly project?: string; readonly limit?: number };
    reply: { readonly runs: readonly RunView[] };
  };
  'GET /runs/:run': { reply: RunDetail & RunTelemetry };
  /** With `failed`, also what failed. */
  'POST /runs/:run/resume': { body: { readonly failed?: boolean }; reply: StartReply };
  'POST /runs/:run/cancel': Steer;
  'POST /runs/:run/pause': Steer<SteerRequest & { readonly drain?: boolean }>;
  'POST /runs/:run/unpause': Steer;
  'POST /runs/:run/speed': Steer<SpeedRequest>;
  /** From `offset`, or else the last `lines` (200 by default). At most 256 kB at a time. */
  'GET /runs/:run/jobs/:spider/log': { query: { readonly offset?: number; readonly lines?: number }; reply: LogReply };

  'GET /projects/:project/spiders/:spider': { reply: SpiderDetail };
  'GET /projects/:project/spiders/:spider/stats': { query: OfCrawl; reply: SpiderStats };
  'GET /projects/:project/spiders/:spider/activity': { query: OfCrawl; reply: LiveCrawlActivity };
  /** `status` is a comma-separated list of results, `errors`, status codes and classes such as `4xx`. */
  'GET /projects/:project/spiders/:spider/urls': {
    query: OfCrawl & {
      readonly status?: string;
      readonly match?: string;
      readonly limit?: number;
      readonly offset?: number;
    };
    reply: UrlList;
  };
  'GET /projects/:project/spiders/:spider/inspect': { query: OfCrawl & { readonly url: string }; reply: UrlInspection };
  'GET /projects/:project/spiders/:spider/paths': {
    query: OfCrawl & { readonly prefix?: string; readonly depth?: number; readonly limit?: number };
    reply: PathTree;
  };
  'GET /projects/:project/spiders/:spider/analysis': { query: OfCrawl; reply: ItemAnalysis };
  'GET /projects/:project/spiders/:spider/items': { query: OfCrawl & ItemFilter; reply: ItemList };
  /** By default the first start URL. */
  'POST /projects/:project/spiders/:spider/test': {
    body: { readonly url?: string; readonly callback?: string };
    reply: UrlTest;
  };
}

export type ApiRoute = keyof ApiRoutes;
export type QueryOf<Route extends ApiRoute> = ApiRoutes[Route] extends { query: infer Query } ? Query : undefined;
export type BodyOf<Route extends ApiRoute> = ApiRoutes[Route] extends { body: infer Body } ? Body : undefined;
export type ReplyOf<Route extends ApiRoute> = ApiRoutes[Route]['reply'];

export interface MuteRequest {
  readonly spiders: readonly string[];
  readonly until?: string | undefined;
  readonly note?: string | undefined;
}

export interface MuteReply {
  readonly project: string;
  readonly muted: readonly string[];
  readonly until: string | null;
  readonly note: string | null;
}

export interface UnmuteReply {
  readonly project: string;
  readonly unmuted: readonly string[];
}
