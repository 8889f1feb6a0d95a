import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { PageOutcome, QueuedPage } from '../../dataset/page.js';
import { listChunks } from '../../dataset/pages/list-file.js';
import type { Receipt } from '../../dataset/pages/list-results.js';
import type { PageContent } from '../../dataset/pages/page-content.js';
import type { PageWriter } from '../../dataset/pages/page-writer.js';
import type { PageReader } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import type { ListEntry, ListOrder } from '../../model/page-lists.js';
import { withoutLogin } from '../../text/web-url.js';
import type { Errand, SeedSource } from '../errand.js';
import type { Fetcher } from '../fetch/fetcher.js';
import { limitsOf } from '../fetch/limits.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import type { Frontier } from '../frontier/frontier.js';
import type { PageRecorder } from '../frontier/page-recorder.js';
import { ListEnqueuer } from './list-enqueuer.js';
import { listFeed } from './list-feed.js';
import { entryOf, identityOf, listedPage, TRUSTED_SOURCE } from './list-page.js';
import type { ListProgress } from './list-progress.js';
import { createListReader } from './list-reader.js';
import { RagServer } from './rag-server.js';
import { unguardedFetcher, withListedRobots } from './trusted-fetcher.js';

const CHUNK = 500;

export interface ListParts {
  readonly definition: Definition;
  readonly list: ListOrder;
  /** Null when a RAG server stores the pages. */
  readonly writer: PageWriter | null;
  readonly progress: ListProgress;
  isListedHost(host: string): boolean;
}

/** Fetches a list's entries into the project's page store. */
export class ListErrand implements Errand {
  readonly #parts: ListParts;
  readonly #unguarded: Fetcher;
  readonly #server: RagServer | null;

  constructor(parts: ListParts) {
    const { definition, list } = parts;
    this.#parts = parts;
    this.#unguarded = unguardedFetcher(definition);
    this.#server = list.api === null ? null : new RagServer(list.api, limitsOf(definition.settings).timeoutMs);
  }

  createEnqueuer(checkpoint: Checkpoint, frontier: Frontier, recorder: PageRecorder): Enqueuer {
    return new ListEnqueuer(this.#parts.definition, checkpoint, frontier, recorder);
  }

  createSeeds(frontier: Frontier, signal: AbortSignal, fail: (error: unknown) => void): SeedSource {
    const { list } = this.#parts;
    const add = (entry: ListEntry): void => frontier.add(listedPage(entry, list.api !== null));
    return listFeed(listChunks(list.file, list.name, CHUNK), add, signal, fail);
  }

  createReader(): Promise<PageReader> {
    return createListReader(this.#parts.definition, this.#parts.list);
  }

  wrapFetcher(guarded: Fetcher): Fetcher {
    return withListedRobots(guarded, this.#unguarded, this.#parts.isListedHost);
  }

  fetcherFor(page: QueuedPage): Pick<Fetcher, 'fetch'> | null {
    const server = this.#server;
    if (server) return { fetch: ({ signal }) => server.post(entryOf(page), signal) };
    return page.source === TRUSTED_SOURCE ? this.#unguarded : null;
  }

  take(page: QueuedPage, outcome: PageOutcome, [item]: readonly string[]): [PageOutcome, readonly string[]] {
    if (outcome.result === 'redirected') return [outcome, []];
    const { list, progress } = this.#parts;
    const entry = entryOf(page);
    if (item === undefined) return [this.#lose(entry, outcome), []];

    const { title, text, markdown, language }: PageContent = JSON.parse(item);
    if (language !== null && list.languages.length > 0 && !list.languages.includes(language)) {
      progress.count('skipped');
      return [{ ...outcome, result: 'skipped', reason: `its language is ${language}` }, []];
    }
    const receipt: Receipt = { result: this.#store(entry, page, { title, text, markdown, language }), title };
    progress.count(receipt.result);
    return [outcome, [JSON.stringify(receipt)]];
  }

  save(): void {
    this.#parts.writer?.flush();
  }

  #store(entry: ListEntry, page: QueuedPage, content: PageContent): Receipt['result'] {
    const [url, finalUrl] = [withoutLogin(entry.url), withoutLogin(page.url)];
    const address = {
      identity: identityOf(url),
      url,
      finalUrl: finalUrl === url ? null : finalUrl,
      loginUrl: entry.url === url ? null : entry.url,
      trusted: entry.trusted,
    };
    return this.#parts.writer?.put(address, content, entry.labels) ?? 'sent';
  }

  #lose(entry: ListEntry, outcome: PageOutcome): PageOutcome {
    const isGone = outcome.status === 404 || outcome.status === 410;
    this.#parts.writer?.fail(identityOf(entry.url), isGone);
    this.#parts.progress.count(isGone && entry.labels === null ? 'gone' : 'failed');
    const reason = outcome.reason ?? `HTTP ${outcome.status} came without a page`;
    return { ...outcome, result: outcome.result === 'refused' ? 'refused' : 'failed', reason };
  }
}
