import { type CrawlCounts, diagnoseCounts } from '../../model/crawl-counts.js';
import type { CrawlFailure } from '../../model/crawl-messages.js';
import type { ExplainedOutcome, FailureReason } from '../../model/jobs.js';

/** What a crawler said of how its crawl went. */
export interface CrawlerResult {
  /** Null where the failure speaks for itself. */
  readonly counts: CrawlCounts | null;
  readonly failure: CrawlFailure | null;
  /** What went wrong most often, to explain a fault in the counts. */
  readonly commonestError?: string;
}

/** How a job's process ended. What is left out did not happen. */
export interface JobExit {
  readonly exitCode?: number | null;
  readonly signal?: string | null;
  /** Why it never ran. */
  readonly startError?: string | null;
  /** The first reason that we had to stop it. */
  readonly stoppedFor?: ExplainedOutcome | null | undefined;
}

/** What the job said. */
export interface Evidence {
  /** By our own crawler, which has already published or withheld its items accordingly. */
  readonly reported: CrawlerResult | null;
  /** By a Scrapy child. */
  readonly logged: CrawlerResult | null;
  readonly lastLine: string | null;
  readonly mustReport: boolean;
}

const OK: ExplainedOutcome = { outcome: 'ok', reason: null, detail: null };
const KILLED_HINT = "often the kernel's answer to running out of memory";
const SHELL_KILLED_CODE = 137;

/** Exit code 0 is not enough for a crawler that reports counts. A command that reports none is judged by its exit. */
export function judge(exit: JobExit, { reported, logged, lastLine, mustReport }: Evidence): ExplainedOutcome {
  if (reported) return reported.failure ? { outcome: 'failed', ...reported.failure } : OK;
  if (exit.stoppedFor) return exit.stoppedFor;
  if (exit.startError) return failed('exit', `could not start: ${exit.startError}`);
  if (exit.signal) {
    return failed('signal', `killed by ${exit.signal}${exit.signal === 'SIGKILL' ? `, ${KILLED_HINT}` : ''}`);
  }
  if (exit.exitCode !== 0) {
    const why = exit.exitCode === SHELL_KILLED_CODE ? `killed, ${KILLED_HINT}` : lastLine;
    return failed('exit', `exit code ${exit.exitCode}${why ? `: ${why}` : ''}`);
  }
  if (mustReport) return failed('exit', 'the crawler exited without reporting a result; see its log');
  if (logged?.failure) return { outcome: 'failed', ...logged.failure };
  const fault = logged?.counts && diagnoseCounts(logged.counts);
  if (!fault) return OK;
  const { commonestError } = logged;
  return failed(fault.reason, commonestError ? `${fault.detail} (${commonestError})` : fault.detail);
}

function failed(reason: FailureReason, detail: string): ExplainedOutcome {
  return { outcome: 'failed', reason, detail };
}
