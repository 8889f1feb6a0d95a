import type { JobProgress, JobResult } from '../model/jobs.js';

export type FleetEvent =
  | { readonly type: 'job-started'; readonly spider: string; readonly attempt: number }
  | { readonly type: 'job-retrying'; readonly result: JobResult; readonly delaySeconds: number }
  | { readonly type: 'job-ended'; readonly result: JobResult }
  /** Something that the operator should hear of, such as a halt or a shortage of memory. An urgent one passes `-q`. */
  | { readonly type: 'notice'; readonly message: string; readonly urgent?: true };

export interface FleetProgress {
  readonly total: number;
  readonly done: number;
  readonly failed: number;
  readonly running: readonly JobProgress[];
  readonly etaSeconds: number | null;
  readonly state: 'running' | 'paused' | 'stopping';
}
