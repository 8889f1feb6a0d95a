import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { UserError } from '../../errors/user-error.js';
import { builtProgram } from './built-programs.js';

/** Runs one of our programs in a thread. Unlike a child process, it cannot outlive us and the claims that we hold. */
export async function askThread<Answer>(program: 'publisher', question: unknown): Promise<Answer> {
  const [reply] = await once(new Worker(builtProgram(program), { workerData: question }), 'message');
  if ('userError' in reply) throw new UserError(reply.userError);
  return reply.answer;
}

/** The thread's side of `askThread`. */
export async function answerThread<Question>(answer: (question: Question) => Promise<unknown>): Promise<void> {
  try {
    parentPort?.postMessage({ answer: await answer(workerData) });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    parentPort?.postMessage({ userError: error.message });
  }
}
