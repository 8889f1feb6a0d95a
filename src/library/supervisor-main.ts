// The process that does one call of the library. It ends its run gracefully when the caller asks, or is gone.
import { keepHeapSmall } from '../cli/small-heap.js';
import { printable, withoutPasswords } from '../model/printable.js';
import { explainStorageFault } from '../model/storage-fault.js';
import { errorMessage } from '../model/user-error.js';
import { carryOut } from './carry-out.js';
import type { Ending, Order, Reply } from './messages.js';

const stopping = new AbortController();
const stop = (): void => stopping.abort();

function reply(message: Reply): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function endingOf({ task, options }: Exclude<Order, 'stop'>): Promise<Ending> {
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
  await reply(await endingOf(order));
  process.exit();
});
