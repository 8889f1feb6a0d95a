import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { NewPage, QueuedPage } from '../../dataset/page.js';

const BATCH = { page: 32, sitemap: 1 };

export interface Task {
  readonly page: QueuedPage;
  /** Those made so far. */
  readonly attempts: number;
}

interface HostQueue {
  /** Pages that the checkpoint has as queued, those in flight included. */
  size: number;
  readonly next: Task[];
  readonly lastId: Record<NewPage['kind'], number>;
}

/** A queue for each host. The pages are in the checkpoint, and only the head of a queue is in memory. */
export class Frontier {
  size = 0;
  readonly #checkpoint: Checkpoint;
  readonly #onWork: (host: string) => void;
  readonly #queues = new Map<string, HostQueue>();
  /** Pages that are in memory, which the checkpoint must not give again. */
  readonly #loaded = new Set<number>();

  constructor(checkpoint: Checkpoint, onWork: (host: string) => void) {
    this.#checkpoint = checkpoint;
    this.#onWork = onWork;
  }

  /** Reads the queues from the checkpoint. No page may be in flight. */
  load(): void {
    this.size = 0;
    this.#queues.clear();
    this.#loaded.clear();
    for (const [host, size] of this.#checkpoint.queuedByHost()) this.#grow(host, size);
  }

  sizeOf(host: string): number {
    return this.#queues.get(host)?.size ?? 0;
  }

  add(page: NewPage): void {
    if (this.#checkpoint.add(page, 'queued')) this.#grow(page.host, 1);
  }

  /** Ahead of its host's queue. */
  addFirst(page: NewPage): void {
    if (!this.#checkpoint.find(page.identity)) this.addRedirect(page);
  }

  /** The target of a redirect goes first, while the cookie or signature that came with it is good. */
  addRedirect(target: NewPage): void {
    const page = this.claim(target);
    if (page) this.retry({ page, attempts: 0 });
  }

  /** Adds the target of a redirect as if it had been taken already. Null when the crawl has it by another path. */
  claim(target: NewPage): QueuedPage | null {
    if (!this.#checkpoint.add(target, 'queued') && !this.#checkpoint.reopenRedirect(target)) return null;
    const page = this.#checkpoint.find(target.identity) as QueuedPage;
    this.#loaded.add(page.id);
    this.#grow(page.host, 1);
    return page;
  }

  retry(task: Task): void {
    this.#grow(task.page.host, 0).next.unshift(task);
  }

  /** A sitemap waits for the pages before it, so that an index of thousands gives items from the start. */
  take(host: string): Task | undefined {
    const queue = this.#queues.get(host);
    if (!queue) return undefined;
    this.#refill(queue, host, 'page');
    this.#refill(queue, host, 'sitemap');
    return queue.next.shift();
  }

  /** Call once the page's result is in the checkpoint. */
  finish({ id, host }: QueuedPage): void {
    this.#loaded.delete(id);
    this.size -= 1;
    const queue = this.#queues.get(host) as HostQueue;
    queue.size -= 1;
    if (queue.size === 0) this.#queues.delete(host);
  }

  #refill(queue: HostQueue, host: string, kind: NewPage['kind']): void {
    while (queue.next.length === 0) {
      const pages = this.#checkpoint.queued(host, kind, queue.lastId[kind], BATCH[kind]);
      if (pages.length === 0) return;
      for (const page of pages) {
        queue.lastId[kind] = page.id;
        if (!this.#loaded.has(page.id)) queue.next.push({ page, attempts: 0 });
        this.#loaded.add(page.id);
      }
    }
  }

  #grow(host: string, count: number): HostQueue {
    const queue = this.#queues.get(host) ?? { size: 0, next: [], lastId: { page: 0, sitemap: 0 } };
    this.#queues.set(host, queue);
    queue.size += count;
    this.size += count;
    this.#onWork(host);
    return queue;
  }
}
