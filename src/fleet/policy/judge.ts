import { type CrawlCounts, diagnoseCounts } from '../../model/crawl-counts.js';
import type { ExplainedOutcome, FailureReason } from '../../model/jobs.js';
import type { JobExit } from '../launcher.js';

/** What a crawler said of its own ending. */
export interface CrawlerResult {
  /** Null where the failure speaks for itself. */
  readonly counts: CrawlCounts | null;
  readonly failure: { readonly reason: FailureReason; readonly detail: string } | null;
  /** What went wrong most often, to explain a fault in the counts. */
  readonly commonestError?: string;
}

export interface Evidence {
  readonly exit: JobExit;
  /** The first reason that we had to stop it. */
  readonly stoppedFor: ExplainedOutcome | null;
  /** The report of our own crawler, which has already published or withheld its items by it. */
  readonly ownEnding: CrawlerResult | null;
  /** What a Scrapy child logged. */
  readonly loggedEnding: CrawlerResult | null;
  readonly lastLine: string | null;
}

const OK: ExplainedOutcome = { outcome: 'ok', reason: null, detail: null };
const KILLED_HINT = "often the kernel's answer to running out of memory";
const SHELL_KILLED_CODE = 137;

/** Exit code 0 is not enough for a crawler that reports counts. A command that reports none is judged by its exit. */
export function judge({ exit, stoppedFor, ownEnding, loggedEnding, lastLine }: Evidence): ExplainedOutcome {
  if (ownEnding) return ownEnding.failure ? { outcome: 'failed', ...ownEnding.failure } : OK;
  if (stoppedFor) return stoppedFor;
  if (exit.startError !== null) return failed('exit', `could not start: ${exit.startError}`);
  if (exit.signal !== null) {
    return failed('signal', `killed by ${exit.signal}${exit.signal === 'SIGKILL' ? `, ${KILLED_HINT}` : ''}`);
  }
  if (exit.exitCode !== 0) {
    const why = exit.exitCode === SHELL_KILLED_CODE ? `killed, ${KILLED_HINT}` : lastLine;
    return failed('exit', `exit code ${exit.exitCode}${why ? `: ${why}` : ''}`);
  }
  if (loggedEnding?.failure) return { outcome: 'failed', ...loggedEnding.failure };
  const fault = loggedEnding?.counts && diagnoseCounts(loggedEnding.counts);
  if (!fault) return OK;
  const { commonestError } = loggedEnding;
  return failed(fault.reason, commonestError ? `${fault.detail} (${commonestError})` : fault.detail);
}

function failed(reason: FailureReason, detail: string): ExplainedOutcome {
  return { outcome: 'failed', reason, detail };
}
