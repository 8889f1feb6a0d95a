import { createInterface } from 'node:readline';

const STOP_WITHIN_MS = 2000;

/** The child's side of `askProgram`: one line of JSON in, one JSON document out. The end of the input means stop. */
export function answerQuestion<Order>(replyTo: (order: Order, stop: AbortSignal) => Promise<object>): void {
  const stop = new AbortController();
  createInterface({ input: process.stdin })
    .once('line', async (line) => {
      process.stdout.write(JSON.stringify(await replyTo(JSON.parse(line), stop.signal)), () => process.exit());
    })
    .once('close', () => {
      stop.abort();
      // Playwright ends its browser as this process exits.
      setTimeout(() => process.exit(1), STOP_WITHIN_MS);
    });
  process.stdout.on('error', () => process.exit(1));
}
