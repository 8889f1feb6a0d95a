import type { CrawlFailure, CrawlResult } from '../../model/crawl-messages.js';
import type { ExplainedOutcome, FailureReason } from '../../model/jobs.js';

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
  readonly reported: Pick<CrawlResult, 'failure'> | null;
  /** By a Scrapy child that did not come to an end of its own. */
  readonly logged: CrawlFailure | null;
  readonly lastLine: string | null;
  readonly mustReport: boolean;
}

const OK: ExplainedOutcome = { outcome: 'ok', reason: null, detail: null };
const KILLED_HINT = "often the kernel's answer to running out of memory";
const SHELL_KILLED_CODE = 137;

/** Whether the process ran to its end. What a command found on the way is for the checks to judge. */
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
  return logged ? { outcome: 'failed', ...logged } : OK;
}

function failed(reason: FailureReason, detail: string): ExplainedOutcome {
  return { outcome: 'failed', reason, detail };
}
