import { statSync } from 'node:fs';
import type { JobResult } from '../../model/jobs.js';
import { itsJobdir, type LoggedCrawl } from '../../model/logged-crawl.js';
import { clearOutput, earlierLogBeside, filesBeside, retire, saveEarlierLog } from '../files/leftovers.js';
import { joinedLogs, lostItsQueue, SAME_NIGHT_MS } from './continuation.js';

const SHELL_KILLED_CODE = 137;

/** After a command that failed or was stopped: keeps what a later attempt may need, and no more than that. */
export function keepUnfinished(file: string, logged: LoggedCrawl | null): void {
  if (logged?.hasJobdir && (logged.isVerbose || !earlierLogBeside(file))) {
    const earlier = logged.resumed || logged.filtered > 0 ? earlierLogBeside(file) : null;
    saveEarlierLog(file, earlier ? joinedLogs(earlier, logged) : logged);
  }
  if (!statSync(file, { throwIfNoEntry: false })?.size) return;
  if (logged?.counts?.incremental) clearOutput(file, true);
  else if (!logged) retire(filesBeside(file, 'part'));
  else if (!logged.hasJobdir) {
    const isStale = (part: string): boolean => logged.isVerbose || Date.now() - statSync(part).mtimeMs > SAME_NIGHT_MS;
    retire(filesBeside(file, 'part').filter(isStale));
  }
}

/** Scrapy would go on from the damaged folder, and never fetch the pages that were waiting. */
export function withJobdirAdvice(result: JobResult, logged: LoggedCrawl | null): JobResult {
  if (result.outcome === 'ok' || !logged?.hasJobdir) return result;
  const wasKilled = result.signal === 'SIGKILL' || result.exitCode === SHELL_KILLED_CODE;
  if (logged.isVerbose ? !lostItsQueue(logged) : !wasKilled) return result;
  const advice = `Scrapy could not save its queue, so delete ${itsJobdir(logged)} before the next crawl`;
  return { ...result, detail: `${result.detail}; ${advice}` };
}
