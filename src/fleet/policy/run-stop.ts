import type { ExplainedOutcome, JobResult } from '../../model/jobs.js';
import { describeHaltRule, type HaltRule } from './halt.js';
import { signalNumberOf } from './scoreboard.js';

/** Why a run starts nothing more. */
export interface RunStop {
  readonly status: 'finished' | 'halted' | 'interrupted';
  /** For the jobs that are running, or null to let them finish. */
  readonly running: ExplainedOutcome | null;
  readonly queued: ExplainedOutcome;
  /** Null leaves it to the halt rule. */
  readonly exitStatus: number | null;
}

export const CANCELLED: ExplainedOutcome = {
  outcome: 'interrupted',
  reason: 'cancelled',
  detail: 'cancelled by the operator',
};

export function stopForHalt(rule: HaltRule): RunStop {
  const halted = { reason: 'halted', detail: `--halt ${describeHaltRule(rule)} was reached` } as const;
  return {
    status: 'halted',
    running: rule.when === 'now' ? { outcome: 'interrupted', ...halted } : null,
    queued: { outcome: 'not-started', ...halted },
    exitStatus: null,
  };
}

export function stopForSignal(signal: NodeJS.Signals): RunStop {
  const signalled = { reason: 'signal', detail: `the run got ${signal}` } as const;
  return {
    status: 'interrupted',
    running: { outcome: 'interrupted', ...signalled },
    queued: { outcome: 'not-started', ...signalled },
    exitStatus: 128 + signalNumberOf(signal),
  };
}

/** To the process that waits for the run, a cancel looks like SIGTERM. */
export function stopForCancel(): RunStop {
  const queued = { outcome: 'not-started', reason: 'signal', detail: 'the run was cancelled' } as const;
  return { ...stopForSignal('SIGTERM'), running: CANCELLED, queued };
}

/** Work that cannot be recorded would be done twice, so the run stops. */
export function stopForFault(detail: string): RunStop {
  return {
    status: 'interrupted',
    running: { outcome: 'interrupted', reason: 'crashed', detail },
    queued: { outcome: 'not-started', reason: 'crashed', detail },
    exitStatus: 255,
  };
}

/** The result of a job that had another attempt coming, and will not get it. */
export function resultOfQueued(last: JobResult, instead: ExplainedOutcome): JobResult {
  // After a halt or the deadline there is no retry, so the failure that stands is final.
  if (last.outcome === 'failed' && (instead.reason === 'halted' || instead.reason === 'deadline')) return last;
  return {
    ...last,
    ...instead,
    outcome: instead.outcome === 'not-started' ? 'interrupted' : instead.outcome,
  } as JobResult;
}
