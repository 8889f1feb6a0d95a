import type { HookName } from '../hooks.js';
import type { OptionsIn } from '../run-options.js';
import type { ResumePreview, RunDetail, RunTelemetry, RunView } from '../run-views.js';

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

/** From `offset`, or else the last `lines` (200 by default). At most 256 kB at a time. */
export type LogQuery = {
  readonly offset?: number;
  readonly lines?: number;
  /** Skip ahead if more is left than one reply holds. */
  readonly latest?: boolean;
};

export interface LogReply {
  readonly lines: readonly string[];
  /** Ask with this for what follows. */
  readonly offset: number;
  /** The job is over, and its log has been read to the end. */
  readonly ended: boolean;
  /** What lies between `offset`, or else the log's start, and these lines. */
  readonly skippedBytes: number;
  /** There was a log, and it has been deleted. */
  readonly removed: boolean;
}

export interface RunRoutes {
  'POST /projects/:project/runs': { body: StartRequest; reply: StartReply };
  /** Newest first. */
  'GET /runs': {
    query: { readonly project?: string; readonly limit?: number };
    reply: { readonly runs: readonly RunView[] };
  };
  'GET /runs/:run': { reply: RunDetail & RunTelemetry };
  /** What a resume would run, or with `retry`, which failed spiders are worth another try. */
  'GET /runs/:run/resume': { query: { readonly retry?: boolean }; reply: ResumePreview };
  /** With `failed`, also what failed. With `spiders`, those alone. */
  'POST /runs/:run/resume': {
    body: { readonly failed?: boolean; readonly spiders?: readonly string[] };
    reply: StartReply;
  };
  'GET /runs/:run/jobs/:spider/log': { query: LogQuery & { readonly attempt?: number }; reply: LogReply };
  'GET /runs/:run/hooks/log': {
    query: LogQuery & { readonly hook: HookName; readonly spider?: string };
    reply: LogReply;
  };
}
