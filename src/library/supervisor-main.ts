// The process that does one call of the library. It ends its run gracefully when the caller asks, or is gone.

import { explainStorageFault } from '../errors/storage-fault.js';
import { errorMessage } from '../errors/user-error.js';
import { keepHeapSmall } from '../machine/small-heap.js';
import { printable, withoutPasswords } from '../text/printable.js';
import { carryOut } from './carry-out.js';
import type { FinalReply, Order, Reply } from './messages.js';

const stopping = new AbortController();
const stop = (): void => stopping.abort();

function reply(message: Reply): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function finalReplyTo({ task, options }: Exclude<Order, 'stop'>): Promise<FinalReply> {
  try {
    return { answer: await carryOut(task, options, (event) => void reply({ event }), stopping.signal) };
  } catch (error) {
    return { error: printable(withoutPasswords(errorMessage(explainStorageFault(error, 'the workspace')))) };
  }
}

keepHeapSmall();
for (const event of ['disconnect', 'SIGTERM', 'SIGINT']) process.on(event, stop);
if (!process.connected) stop();
process.on('message', async (order: Order) => {
  if (order === 'stop') return stop();
  await reply(await finalReplyTo(order));
  process.exit();
});
