import type { Checkpoint } from '../dataset/checkpoint.js';
import type { PageOutcome, QueuedPage } from '../dataset/page.js';
import type { PageReader } from '../extract/page-reader.js';
import type { Fetcher } from './fetch/fetcher.js';
import type { Enqueuer } from './frontier/enqueuer.js';
import type { Frontier } from './frontier/frontier.js';
import type { PageRecorder } from './frontier/page-recorder.js';
import type { Seeds } from './sources/seeds.js';

export type SeedSource = Pick<Seeds, 'cursors' | 'addStartUrls' | 'feed'>;

/** What a crawl of a list of URLs does differently from a spider's. The rest of the session is the same. */
export interface Errand {
  createEnqueuer(checkpoint: Checkpoint, frontier: Frontier, recorder: PageRecorder): Enqueuer;
  createSeeds(frontier: Frontier, signal: AbortSignal, fail: (error: unknown) => void): SeedSource;
  createReader(): Promise<PageReader>;
  /** `guarded` is the definition's own fetcher. The result also serves robots.txt. */
  wrapFetcher(guarded: Fetcher): Fetcher;
  /** Null leaves the page to the session's fetcher. */
  fetcherFor(page: QueuedPage): Pick<Fetcher, 'fetch'> | null;
  /** Takes a page's items, and returns what the checkpoint is to record. */
  take(page: QueuedPage, outcome: PageOutcome, items: readonly string[]): [PageOutcome, readonly string[]];
  /** Called before each commit of the checkpoint. */
  save(): void;
}
