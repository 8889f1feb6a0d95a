import type { ArchivedRequest } from '../../dataset/archive/archive-index.js';
import { createPageReader } from '../../extract/create-page-reader.js';
import type { ArchiveOrder, ArchiveTest, ProbeOrder, UrlTest } from '../../model/url-test.js';
import { Replay } from '../archive/replay.js';
import { withinTimeLimit } from '../time-limit.js';
import { testPage } from './test-page.js';
import { UrlJudge } from './url-judge.js';

/** How many of the latest pages are looked through for those that the rules extract from. */
const MOST_SOUGHT = 5000;

async function replaying<Result>(
  { definition, archive }: Pick<ArchiveOrder, 'definition' | 'archive'>,
  read: (replay: Replay) => Promise<Result>,
): Promise<Result> {
  const order = { ...archive, definition, run: 'test', fresh: true, limit: null };
  const replay = new Replay(order, () => {}, { isShared: true });
  return read(replay).finally(() => replay.close());
}

async function testIn(replay: Replay, order: ProbeOrder, signal: AbortSignal): Promise<UrlTest> {
  // The replay outlives each page's test.
  const fetcher = { capacity: replay.capacity, fetch: replay.fetch.bind(replay), close: async (): Promise<void> => {} };
  return testPage({ ...order, definition: replay.order.definition }, signal, fetcher);
}

export function testArchivedPage(
  order: ProbeOrder & Pick<ArchiveOrder, 'archive'>,
  signal: AbortSignal,
): Promise<UrlTest> {
  return replaying(order, (replay) => testIn(replay, order, signal));
}

/** Reads the latest archived pages that the definition has a callback for, each by itself. */
export function testArchive(order: ArchiveOrder, signal: AbortSignal): Promise<ArchiveTest> {
  const { definition, limit } = order;
  return replaying(order, async (replay) => {
    const judge = new UrlJudge(definition, await createPageReader(definition));
    const pages: ArchiveTest['pages'][number][] = [];
    const seen = new Set<string>();
    let passedOver = 0;
    for (const capture of replay.archive.index.latestCaptures(MOST_SOUGHT)) {
      if (pages.length >= limit || signal.aborted) break;
      const { kind, listing }: ArchivedRequest = JSON.parse(capture.request);
      const url = replay.secrets.restore(capture.url);
      if (kind !== 'page' || listing || capture.status >= 300 || seen.has(url)) continue;
      seen.add(url);
      const { wanted, callback } = withinTimeLimit(() => judge.verdictOn(url));
      if (!wanted || callback === null) {
        passedOver += 1;
        continue;
      }
      const test = await testIn(replay, { task: 'test', definition, url }, signal);
      const { items, errors, judgement } = test;
      const archivedAt = new Date(capture.at).toISOString();
      pages.push({ url: test.url, archivedAt, callback, reason: judgement?.reason ?? null, items, errors });
    }
    return { pages, passedOver, logs: [] };
  });
}
