// The crawler's process. src/model/crawl-messages.ts says how it is driven.
import { constants } from 'node:os';
import { runOrder } from './run-order.js';
import { connectToSupervisor, forPeople } from './supervisor-link.js';

// Past `ulimit -f`, a write should fail with a named error rather than end the process.
process.on('SIGXFSZ', () => {});

const { link, order } = connectToSupervisor();
const received = await order;
const result = received?.list
  ? await (await import('./batch/run-list.js')).runList(received, received.list, link)
  : received && (await runOrder(received, link));
if (!result) process.exit(128 + constants.signals[link.stop.reason as NodeJS.Signals]);

const failure = result.failure && { ...result.failure, detail: forPeople(result.failure.detail) };
if (failure) link.warn(failure.detail);
link.report({ type: 'result', ...result, failure });
process.exit(failure ? 1 : 0);
