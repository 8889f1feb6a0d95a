import { createContext, Script } from 'node:vm';
import { errorCode, UserError } from '../errors/user-error.js';

const READING_LIMIT_MS = 10_000;
/** Pages share one timeout for at most this long, so that each still gets nearly the whole limit. */
const SHARED_TIMEOUT_MS = 50;

interface Job {
  run(): void;
  reject(error: unknown): void;
}

const context = createContext({ work: null });
const call = new Script('work()');
const waiting: Job[] = [];

/** Interrupts synchronous work, even inside a regular expression, by throwing. */
export function withinTimeLimit<Result>(work: () => Result): Result {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: READING_LIMIT_MS });
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new UserError(
      `reading took over ${READING_LIMIT_MS / 1000} s; look for a pattern or selector that backtracks`,
    );
  } finally {
    context.work = null;
  }
}

/** Each timeout starts a thread, which costs more than reading a small page, so pages that arrive together share one. */
export function soonWithinTimeLimit<Result>(work: () => Result): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (waiting.push({ run: () => resolve(work()), reject }) === 1) setImmediate(runWaiting);
  });
}

function runWaiting(): void {
  const until = performance.now() + SHARED_TIMEOUT_MS;
  let current: Job | undefined;
  try {
    withinTimeLimit(() => {
      do {
        current = waiting.shift();
        current?.run();
      } while (current && performance.now() < until);
    });
  } catch (error) {
    current?.reject(error);
  }
  if (waiting.length > 0) setImmediate(runWaiting);
}
