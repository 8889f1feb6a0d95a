import { setTimeout as sleep } from 'node:timers/promises';
import type { PageFilter } from '../../dataset/pages/page-filter.js';
import type { PageReader } from '../../dataset/vectors/page-reader.js';
import { PassageIndex } from '../../dataset/vectors/passage-index.js';
import { adoptModel, type VectorStore } from '../../dataset/vectors/vector-store.js';
import { type FileLock, tryLock } from '../../machine/file-lock.js';
import { counted, grouped } from '../../text/wording.js';
import { type EmbedderSettings, passageEmbedder } from './embedder.js';

export interface Embedding extends EmbedderSettings {
  readonly filter: PageFilter;
}

export interface ProjectVectors {
  readonly project: string;
  readonly reader: PageReader;
  readonly vectors: VectorStore;
  /** It is a private copy, and what is added goes with it. */
  readonly isCopy: boolean;
}

/** The most that Hugging Face's server takes by default, and little to lose to a kill. */
const BATCH_SIZE = 32;
const NOTICE_EVERY_MS = 10_000;
const LOCK_POLL_MS = 200;

/** It only spares two searches from paying for the same passages: the store is sound without it. */
async function takeTurn({ project, vectors }: ProjectVectors, { notice, signal }: Embedding): Promise<FileLock> {
  for (let tries = 0; ; tries += 1) {
    const lock = tryLock(`${vectors.name}.lock`);
    if (lock) return lock;
    if (tries === 0) notice?.(`Waiting for another search that is embedding ${project}.`);
    await sleep(LOCK_POLL_MS, undefined, { signal });
  }
}

/** Embeds the passages that have no vector, and commits each batch. Returns how many there were. */
export async function embedPages(target: ProjectVectors, embedding: Embedding): Promise<number> {
  const { project, reader, vectors, isCopy } = target;
  const { model, filter, notice, signal } = embedding;
  const lock = isCopy ? null : await takeTurn(target, embedding);
  try {
    const { id, replacedAnother } = adoptModel(vectors, model);
    if (replacedAnother) notice?.(`The model has changed, so ${project} is embedded again.`);
    const index = new PassageIndex(reader, vectors, id);
    const backlog = await index.update(filter, signal);
    if (backlog.passages > 0) notice?.(`Embedding ${counted(backlog.passages, 'passage')} of ${project}.`);
    const embed = passageEmbedder(embedding);
    let [done, noticedAt] = [0, performance.now()];
    for (const inputs of index.batches(backlog, BATCH_SIZE)) {
      index.store(inputs, await embed(inputs));
      done += inputs.length;
      if (performance.now() - noticedAt < NOTICE_EVERY_MS) continue;
      noticedAt = performance.now();
      notice?.(`Embedded ${grouped(done)} of ${grouped(backlog.passages)}.`);
    }
    return done;
  } finally {
    lock?.release();
  }
}
