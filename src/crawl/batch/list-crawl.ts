import { listChunks } from '../../dataset/pages/list-file.js';
import { hasQueuedFrom } from '../../dataset/pages/list-results.js';
import type { PageWriter } from '../../dataset/pages/page-writer.js';
import type { ListEntry, ListOrder } from '../../model/page-lists.js';
import type { CrawlParts, CrawlSession } from '../crawl-session.js';
import { limitsOf } from '../fetch/limits.js';
import { PageHandler } from '../page-handler.js';
import { Outages } from '../politeness/outages.js';
import { RobotsGate } from '../politeness/robots-gate.js';
import { ListEnqueuer } from './list-enqueuer.js';
import { listFeed } from './list-feed.js';
import { entryOf, listedPage, TRUSTED_SOURCE } from './list-page.js';
import { listPipeline } from './list-pipeline.js';
import type { ListProgress } from './list-progress.js';
import { createListReader } from './list-reader.js';
import { RagServer } from './rag-server.js';
import type { RecrawlRecord } from './recrawl-record.js';
import { unguardedFetcher, withListedRobots } from './trusted-fetcher.js';

const CHUNK = 500;

/** A batch: it fetches a list's entries into the page store and follows no links. A RAG server needs no `writer`. */
export async function assembleListCrawl(
  session: CrawlSession,
  list: ListOrder,
  writer: PageWriter | null,
  progress: ListProgress,
  record?: RecrawlRecord,
): Promise<CrawlParts> {
  const { order, dataset, crawl } = session.input;
  const { checkpoint, frontier, recorder, fetcher, scheduler, signal } = session;
  const { definition } = order;
  const server = list.api === null ? null : new RagServer(list.api, limitsOf(definition.settings).timeoutMs);
  const unguarded = unguardedFetcher(definition, session.cookies.store, signal);
  const isListed = (host: string): boolean => hasQueuedFrom(dataset, crawl.id, host, TRUSTED_SOURCE);
  const robots = new RobotsGate(definition, withListedRobots(fetcher, unguarded, isListed), scheduler, signal);
  const add = (entry: ListEntry): void => frontier.add(listedPage(entry, server !== null));
  const seeds = listFeed(listChunks(list.file, list.name, CHUNK), add, signal, session.fail);
  const enqueuer = new ListEnqueuer(definition, checkpoint, frontier, recorder);
  const reader = await createListReader(definition, list, record);
  const settle = listPipeline(session, list.languages, writer, progress, record);
  // Whoever lists a PDF wants its text.
  const pdfMode = (list.spider !== null && definition.settings?.PDF_MODE) || 'extract';
  return {
    seeds,
    enqueuer,
    outages: new Outages(robots, checkpoint, false),
    fetcherFor(page) {
      if (server) return { fetch: () => server.post(entryOf(page), signal) };
      return page.source === TRUSTED_SOURCE ? unguarded : fetcher;
    },
    handler: new PageHandler({ definition, reader, enqueuer, recorder, pdfMode, signal, settle }),
    settle,
    save(): void {
      // The pages first, so that the checkpoint never counts one that the store lacks.
      writer?.flush();
      record?.log.flush();
      checkpoint.save(seeds.cursors);
    },
  };
}
