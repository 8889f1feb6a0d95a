import type { JobResult } from './jobs.js';
import type { SpiderHealth } from './spider-health.js';

/** The operator's word that a spider's faults are known. Times are milliseconds since 1970. */
export interface Mute {
  readonly since: number;
  /** Null is until it recovers. */
  readonly until: number | null;
  readonly note: string | null;
}

export function hasFault({ outcome, warnings }: Pick<JobResult, 'outcome' | 'warnings'>): boolean {
  return outcome === 'failed' || warnings.length > 0;
}

/** A mute with an end may be for a fault that is still to come, such as a site's maintenance, so it waits for one. */
export function endsMute(mute: Mute, before: SpiderHealth | undefined, result: JobResult): boolean {
  const hadFault = before !== undefined && (before.failuresInRow > 0 || before.warnings.length > 0);
  // Whether a hook or a destination has been mended shows only after the job.
  if (before?.warnings.some(({ check }) => check === 'hook' || check === 'delivery')) return false;
  return !hasFault(result) && (hadFault || mute.until === null);
}

export function withMute(result: JobResult, mutes: { isMuted(spider: string): boolean }): JobResult {
  return hasFault(result) && mutes.isMuted(result.spider) ? { ...result, muted: true } : result;
}

/** The jobs that may raise an alarm. */
export function unmuted(jobs: readonly JobResult[]): JobResult[] {
  return jobs.filter(({ muted }) => !muted);
}
