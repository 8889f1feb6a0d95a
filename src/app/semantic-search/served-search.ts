import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { readPageStores, type SearchRequest, searchPages } from '../batches/search-pages.js';
import { type Embedding, embedPages } from './embed-pages.js';
import { endpointIn } from './endpoint.js';
import { type MeaningResults, searchByMeaning, withProjectVectors } from './search-by-meaning.js';

export interface ServedResults extends MeaningResults {
  /** False if the endpoint failed, and the results are by words alone. */
  readonly semantic: boolean;
}

export interface ServedSearchOptions {
  readonly env: NodeJS.ProcessEnv;
  /** Aborts when the server closes. */
  readonly signal: AbortSignal;
  /** How long a search waits for pages to be embedded. */
  readonly waitMs: number;
  warn(line: string): void;
}

/** Search by meaning for a server, whose clients cannot wait for a large backlog, and are owed an answer regardless. */
export class ServedSearch {
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #options: ServedSearchOptions;
  /** The embedding that is under way. It resolves to the reason for which it stopped short, or null. */
  #running: Promise<string | null> | undefined;

  constructor(workspace: Workspace, store: Store, options: ServedSearchOptions) {
    this.#workspace = workspace;
    this.#store = store;
    this.#options = options;
  }

  async search(request: SearchRequest): Promise<ServedResults> {
    const { env, signal, waitMs, warn } = this.#options;
    const faults: string[] = [];
    const embedElsewhere = async (embedding: Embedding): Promise<void> => {
      this.#running ??= this.#embedAll(embedding).finally(() => {
        this.#running = undefined;
      });
      const fault = await Promise.race([this.#running, sleep(waitMs, null, { ref: false })]);
      if (fault !== null) faults.push(fault);
    };
    try {
      const asked = { ...request, endpoint: endpointIn(env), signal, embedElsewhere };
      const { results, warnings } = await searchByMeaning(this.#workspace, this.#store, asked);
      return { results, warnings: [...faults, ...warnings], semantic: true };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const results = await searchPages(this.#workspace, this.#store, request);
      const warning = `searched by words alone: ${error.message}`;
      warn(warning);
      return { results, warnings: [warning], semantic: false };
    }
  }

  /** Every page, whatever the search's tags, since searches that come meanwhile wait for the same work. */
  async #embedAll(embedding: Embedding): Promise<string | null> {
    try {
      await readPageStores(this.#workspace, this.#store, {}, async (pages, project) => {
        await withProjectVectors(this.#workspace, project, pages, (target) =>
          embedPages(target, { ...embedding, filter: {} }),
        );
      });
      return null;
    } catch (error) {
      const fault = `embedding stopped: ${errorMessage(error)}`;
      if (!this.#options.signal.aborted) this.#options.warn(fault);
      return fault;
    }
  }
}
