// Tests one URL in a process of its own, so that a runaway pattern or a browser costs its caller nothing.
// A ProbeOrder comes as one line on standard input, whose end means stop. A ProbeReply goes to standard output.
import { createInterface } from 'node:readline';
import type { ProbeOrder, ProbeReply } from '../../model/url-test.js';
import { errorMessage } from '../../model/user-error.js';
import { judgeUrl, testPage } from './test-page.js';

const CLOSE_WAIT_MS = 2000;
const stop = new AbortController();

async function replyTo(order: ProbeOrder): Promise<ProbeReply> {
  try {
    return { result: await (order.task === 'judge' ? judgeUrl(order) : testPage(order, stop.signal)) };
  } catch (error) {
    return { error: errorMessage(error) };
  }
}

createInterface({ input: process.stdin })
  .once('line', async (line) => {
    process.stdout.write(JSON.stringify(await replyTo(JSON.parse(line))), () => process.exit());
  })
  .once('close', () => {
    stop.abort();
    // Playwright ends its browser as this process exits.
    setTimeout(() => process.exit(1), CLOSE_WAIT_MS);
  });
process.stdout.on('error', () => process.exit(1));
