// The process that works off a workspace's queue of starts. It needs nothing of the server that started it.
import { errorMessage } from '../../../errors/user-error.js';
import { keepHeapSmall } from '../../../machine/small-heap.js';
import { openWorkspace } from '../../workspace/open-workspace.js';
import { serveQueue } from './serve-queue.js';

const stopping = new AbortController();

keepHeapSmall();
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stopping.abort(signal));
openWorkspace(process.argv[2])
  .then((workspace) => serveQueue(workspace, stopping.signal))
  .then(
    () => process.exit(0),
    (error) => {
      console.error(errorMessage(error));
      process.exit(1);
    },
  );
