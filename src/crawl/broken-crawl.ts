import { datasetFile } from '../dataset/open-dataset.js';
import { LoginError } from '../errors/login-error.js';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorMessage, UserError } from '../errors/user-error.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlResult } from '../model/crawl-messages.js';

/** The result of a crawl that threw. A fault of our own also leaves its stack in the log. */
export function brokenCrawl(error: unknown, folder: string, counts: CrawlCounts): CrawlResult {
  const fault = explainStorageFault(error, datasetFile(folder));
  if (!(fault instanceof UserError)) console.error(fault);
  const reason = fault instanceof LoginError ? 'blocked' : 'exit';
  return { counts, output: null, failure: { reason, detail: errorMessage(fault) } };
}
