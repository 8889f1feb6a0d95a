import type { FleetEvent, FleetPlan, FleetReport } from './public-types.js';

export interface Answers {
  readonly plan: FleetPlan;
  readonly run: FleetReport;
}

/** From the caller's process to the supervisor's: one task, and then perhaps `stop`. */
export type Order = { readonly task: keyof Answers; readonly options: unknown } | 'stop';

export type FinalReply = { readonly answer: Answers[keyof Answers] } | { readonly error: string };

export type Reply = { readonly event: FleetEvent } | FinalReply;
