import { createInterface } from 'node:readline';
import { UserError } from '../../errors/user-error.js';

const STOP_WITHIN_MS = 2000;

/** The child's side of `askProgram`: one line of JSON in, one JSON document out. The end of the input means stop. */
export function answerQuestion<Order>(replyTo: (order: Order, stop: AbortSignal) => Promise<object>): void {
  const stop = new AbortController();
  createInterface({ input: process.stdin })
    .once('line', async (line) => {
      const reply = await replyTo(JSON.parse(line), stop.signal).then(
        (result) => ({ result }),
        (error) => (error instanceof UserError ? { userError: error.message } : Promise.reject(error)),
      );
      process.stdout.write(JSON.stringify(reply), () => process.exit());
    })
    .once('close', () => {
      stop.abort();
      // Playwright ends its browser as this process exits.
      setTimeout(() => process.exit(1), STOP_WITHIN_MS);
    });
  process.stdout.on('error', () => process.exit(1));
}
