import { readDataset } from '../../dataset/queries/read-dataset.js';
import { hasMoreUrlsThan } from '../../dataset/queries/url-totals.js';
import { askProgram } from '../../machine/processes/ask-program.js';
import { builtProgram } from '../../machine/processes/built-programs.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { findCrawl } from './find-crawl.js';
import { type ViewName, type ViewOf, type ViewOrder, type ViewQuery, WHOLE_CRAWL_VIEWS } from './whole-crawl-views.js';

/** Up to here a view takes about as long as a process needs to start. */
const MOST_URLS_IN_PLACE = 20_000;
/** Counting is that much quicker than any other view. */
const MOST_URLS_COUNTED_IN_PLACE = 200_000;
/** The child has nothing to close, and in mid-query it would not hear a request to stop. */
const LIMITS = { heapMb: 512, answerMb: 256, timeoutMs: 300_000, killAfterMs: 0 };

/** One child at a time, so that watching takes one core from the fleet at most. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * For a server. SQLite's reads are synchronous, so a large crawl is read by a child while other requests go on.
 * Once `signal` aborts, that child is not started, or is ended.
 */
export async function viewInChild<Name extends ViewName>(
  view: Name,
  workspace: Workspace,
  store: Store,
  query: ViewQuery,
  signal: AbortSignal,
): Promise<ViewOf<Name>> {
  const { found } = await findCrawl(workspace, store, query);
  const most = view === 'progress' ? MOST_URLS_COUNTED_IN_PLACE : MOST_URLS_IN_PLACE;
  const isLarge = found.entry?.hasPages && readDataset(found.folder, (dataset) => hasMoreUrlsThan(dataset, most));
  const made = isLarge
    ? askInTurn({ view, workspace, query }, signal)
    : WHOLE_CRAWL_VIEWS[view](workspace, store, query);
  return (await made) as ViewOf<Name>;
}

async function askInTurn(order: ViewOrder, signal: AbortSignal): Promise<ViewOf<ViewName>> {
  const asked = queue.then(() =>
    askProgram<ViewOf<ViewName>>({ ...LIMITS, signal, file: builtProgram('viewer'), line: JSON.stringify(order) }),
  );
  queue = Promise.allSettled([asked]).then(() => undefined);
  const answer = await asked;
  if ('fault' in answer) throw new Error(`the process that reads a crawl's ${order.view} failed: ${answer.fault}`);
  return answer.result;
}
