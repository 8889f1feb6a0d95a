// The one way from a finished crawl to its readers.
import { statSync } from 'node:fs';
import { type Dataset, datasetFile, openDataset } from '../dataset/open-dataset.js';
import { explainStorageFault } from '../errors/storage-fault.js';
import { askThread } from '../machine/processes/ask-thread.js';
import type { CrawlResult } from '../model/crawl-messages.js';
import { MB } from '../model/units.js';
import type { CheckpointRequest, LogRequest, OutputRequest, PublishRequest } from './request.js';
import { publishCheckpoint } from './sources/checkpoint.js';
import { publishHeld } from './sources/held.js';
import { publishInterrupted } from './sources/interrupted.js';

/** Up to here the work takes less time than a thread needs to start. */
const MOST_BYTES_IN_PLACE = 2 * MB;

/** Null when there was nothing to publish. */
type ResultOf<Request> = Request extends CheckpointRequest | OutputRequest | LogRequest
  ? CrawlResult
  : CrawlResult | null;

/** Checks a crawl, and publishes or holds it. SQLite's calls block, so a large one gets a thread of its own. */
export function publish<Request extends PublishRequest>(request: Request): Promise<ResultOf<Request>> {
  const database = datasetFile(request.folder);
  const files = [database, `${database}-wal`, ...(request.from === 'output' ? [request.file] : [])];
  const isLarge = files.some((file) => sizeOf(file) > MOST_BYTES_IN_PLACE);
  return isLarge ? askThread('publisher', request) : publishInPlace(request);
}

/** For a thread or process that has nothing else to do meanwhile. */
export async function publishInPlace<Request extends PublishRequest>(request: Request): Promise<ResultOf<Request>> {
  const dataset = openDataset(request.folder);
  try {
    // A published file must never be forgotten in a power cut, or it would be published twice.
    dataset.pragma('synchronous = FULL');
    return (await fromSource(dataset, request)) as ResultOf<Request>;
  } catch (error) {
    throw explainStorageFault(error, dataset.name);
  } finally {
    dataset.close();
  }
}

async function fromSource(dataset: Dataset, request: PublishRequest): Promise<CrawlResult | null> {
  switch (request.from) {
    case 'checkpoint':
      return publishCheckpoint(dataset, request);
    case 'output':
      return (await import('./sources/command-output.js')).publishOutput(dataset, request);
    case 'log':
      return (await import('./sources/command-log.js')).judgeLog(dataset, request);
    case 'held':
      return publishHeld(dataset, request);
    case 'interrupted':
      return publishInterrupted(dataset, request);
  }
}

function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    return 0;
  }
}
