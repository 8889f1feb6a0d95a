import { createContext, Script } from 'node:vm';
import { errorCode, UserError } from '../model/user-error.js';

export const READING_LIMIT_MS = 10_000;

const context = createContext({ work: null });
const call = new Script('work()');

/** Interrupts synchronous work, even inside a regular expression, by throwing. */
export function withinTimeLimit<Result>(work: () => Result, limitMs: number = READING_LIMIT_MS): Result {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: limitMs });
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new UserError(`reading took over ${limitMs / 1000} s; look for a pattern or selector that backtracks`);
  } finally {
    context.work = null;
  }
}
