import type { ExplainedOutcome } from '../../model/jobs.js';
import { formatDuration } from '../../text/duration.js';

/** 0 stands for no limit. */
export interface JobLimits {
  readonly timeoutSeconds: number;
  readonly stallSeconds: number;
  readonly maxMemoryMb: number;
}

/** Time spent paused counts toward neither the timeout nor the stall timeout. */
export interface JobVitals {
  readonly activeSeconds: number;
  /** Null for a job that has reported no counts, which cannot be said to stand still. */
  readonly secondsWithoutProgress: number | null;
  readonly pages: number | null;
  readonly memoryMb: number | null;
}

/** The limit that a job has passed, if any. */
export function breachOf(vitals: JobVitals, limits: JobLimits): ExplainedOutcome | null {
  const { timeoutSeconds, stallSeconds, maxMemoryMb } = limits;
  const { activeSeconds, secondsWithoutProgress, memoryMb, pages } = vitals;
  if (timeoutSeconds > 0 && activeSeconds >= timeoutSeconds) {
    return { outcome: 'failed', reason: 'timeout', detail: `still running after ${formatDuration(timeoutSeconds)}` };
  }
  if (maxMemoryMb > 0 && memoryMb !== null && memoryMb > maxMemoryMb) {
    const detail = `used ${Math.ceil(memoryMb)} MB, past --max-memory ${Math.round(maxMemoryMb)}M`;
    return { outcome: 'failed', reason: 'memory', detail };
  }
  if (stallSeconds > 0 && secondsWithoutProgress !== null && secondsWithoutProgress >= stallSeconds) {
    const detail = `its page count stood at ${pages} for ${formatDuration(stallSeconds)}`;
    return { outcome: 'failed', reason: 'stalled', detail };
  }
  return null;
}
