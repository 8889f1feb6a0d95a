import type { OptionsIn } from '../run-options.js';
import type { RunDetail, RunTelemetry, RunView } from '../run-views.js';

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

export interface LogReply {
  readonly lines: readonly string[];
  /** Ask with this for what follows. */
  readonly offset: number;
  /** The job is over, and its log has been read to the end. */
  readonly ended: boolean;
}

export interface RunRoutes {
  'POST /projects/:project/runs': { body: StartRequest; reply: StartReply };
  /** Newest first. */
  'GET /runs': {
    query: { readonly project?: string; readonly limit?: number };
    reply: { readonly runs: readonly RunView[] };
  };
  'GET /runs/:run': { reply: RunDetail & RunTelemetry };
  /** With `failed`, also what failed. */
  'POST /runs/:run/resume': { body: { readonly failed?: boolean }; reply: StartReply };
  /** From `offset`, or else the last `lines` (200 by default). At most 256 kB at a time. */
  'GET /runs/:run/jobs/:spider/log': { query: { readonly offset?: number; readonly lines?: number }; reply: LogReply };
}
