import { UserError } from '../../errors/user-error.js';
import { askProgram } from '../../machine/processes/ask-program.js';
import { builtProgram } from '../../machine/processes/built-programs.js';
import { DAY_MS } from '../../model/units.js';
import type { DelivererQuestion } from './deliverer-main.js';

/** Each request has a time limit of its own, so the whole needs next to none. The heap must take an item of 64 MB. */
const LIMITS = { heapMb: 2048, answerMb: 64, timeoutMs: 7 * DAY_MS, killAfterMs: 200 };

export async function askDeliverer<Result>(question: DelivererQuestion, signal?: AbortSignal): Promise<Result> {
  const file = builtProgram('deliverer');
  const answer = await askProgram<Result>({ ...LIMITS, file, line: JSON.stringify(question), signal });
  if ('fault' in answer) throw new UserError('the process that did the work was killed, or ran out of memory');
  return answer.result;
}
