// The routes under /api/v1, as the server answers them and the dashboard calls them. Times are ISO 8601.

import type { ChangesPage, ChangesQuery } from './delivery.js';
import type { ProjectReport } from './fleet-report.js';
import type { FleetOverview, FleetQuery, ProjectOverview } from './fleet-views.js';
import type { HeldCrawl } from './held-crawl.js';
import type { CrawlRoutes } from './routes/crawl-routes.js';
import type { DefinitionRoutes } from './routes/definition-routes.js';
import type { RunRoutes, StartedRun } from './routes/run-routes.js';
import type { SpiderRoutes } from './routes/spider-routes.js';
import type { WorkspaceStatus } from './run-views.js';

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

type Steer<Body = SteerRequest> = { body: Body; reply: SteerReply };
type SpeedRequest = SteerRequest & { readonly pagesPerSecond: number | null };

/** By method and path below API_PREFIX. Bodies are JSON; one whose keys are all optional may be left out. */
export interface ApiRoutes extends RunRoutes, SpiderRoutes, CrawlRoutes, DefinitionRoutes {
  'GET /projects': { reply: { readonly projects: readonly ProjectOverview[] } };
  'GET /fleet': { query: FleetQuery; reply: FleetOverview };
  'GET /status': { reply: WorkspaceStatus };
  'GET /report': {
    query: { readonly project?: string };
    reply: { readonly projects: readonly ProjectReport[]; readonly warnings: readonly string[] };
  };
  'GET /held': { query: { readonly project?: string }; reply: { readonly held: readonly HeldCrawl[] } };

  /** These four reach every live run of the project. */
  'POST /projects/:project/cancel': Steer;
  'POST /projects/:project/pause': Steer<SteerRequest & { readonly drain?: boolean }>;
  'POST /projects/:project/unpause': Steer;
  /** Pages a second for each host; null returns to the definition's own rate. */
  'POST /projects/:project/speed': Steer<SpeedRequest>;
  'POST /projects/:project/mute': { body: MuteRequest; reply: MuteReply };
  'POST /projects/:project/unmute': { body: Pick<MuteRequest, 'spiders'>; reply: UnmuteReply };
  'GET /projects/:project/changes': { query: ChangesQuery; reply: ChangesPage };

  'POST /runs/:run/cancel': Steer;
  'POST /runs/:run/pause': Steer<SteerRequest & { readonly drain?: boolean }>;
  'POST /runs/:run/unpause': Steer;
  'POST /runs/:run/speed': Steer<SpeedRequest>;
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
