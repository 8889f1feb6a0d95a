import {
  type Job,
  type PostgresConnectionOptions,
  PostgresQueueBackend,
  Queue,
  type QueueBaseOptions,
  Worker,
} from 'bullmq';
import type { Assignment, Completion } from '../messages.js';
import type { LockTiming } from '../policy.js';
import type { ClusterDatabase } from './cluster-database.js';

/** A job fails after this many restarts on lost workers, since it is probably what kills them. */
export const MOST_RESTARTS = 3;
/** An uncollected result waits as long as a page checkpoint does. */
export const KEEP_SECONDS: number = 7 * 24 * 3600;

/** Data and results are JSON texts, since jsonb refuses NUL and lone surrogates. */
export type QueuedJob = Job<string, string>;

export type JobState =
  | { readonly state: 'waiting' }
  | { readonly state: 'active' }
  | { readonly state: 'completed'; readonly completion: Completion }
  | { readonly state: 'failed' | 'gone' };

type Backed = [PostgresQueueBackend, PostgresConnectionOptions];
type Producer = Queue<string, string, string, string, string, string, Backed[0], Backed[1]>;
type Consumer = Worker<string, string, string, Backed[0], number, Backed[1]>;

/** BullMQ's queues, by name. Jobs are taken by hand, because all of a worker's queues share its slots. */
export class JobQueues {
  readonly #database: ClusterDatabase;
  readonly #producers = new Map<string, Producer>();
  readonly #consumers = new Map<string, Consumer>();

  constructor(database: ClusterDatabase) {
    this.#database = database;
  }

  /** False if the spider is in this queue already, under another job. */
  async add(queue: string, id: string, assignment: Assignment): Promise<boolean> {
    const spider = `${assignment.project}/${assignment.spider}`;
    const kept = { age: KEEP_SECONDS };
    const options = { jobId: id, deduplication: { id: spider }, removeOnComplete: kept, removeOnFail: kept };
    return (await this.#producer(queue).add(spider, JSON.stringify(assignment), options)).id === id;
  }

  async stateOf(queue: string, id: string): Promise<JobState> {
    const state = await this.#producer(queue).getJobState(id);
    if (state === 'active' || state === 'failed') return { state };
    if (state !== 'completed') return state === 'unknown' ? { state: 'gone' } : { state: 'waiting' };
    const job = await this.#producer(queue).getJob(id);
    return job ? { state, completion: JSON.parse(job.returnvalue) } : { state: 'gone' };
  }

  /** Takes a job off the queue, in any state. False while a worker holds its lock. */
  async withdraw(queue: string, id: string): Promise<boolean> {
    const producer = this.#producer(queue);
    return (await producer.remove(id)) === 1 || (await producer.getJobState(id)) === 'unknown';
  }

  take(queue: string, token: string, timing: LockTiming): Promise<QueuedJob | undefined> {
    return this.#consumer(queue, timing).getNextJob(token, { block: false });
  }

  /** Not by BullMQ's own timer, which would take the jobs of healthy workers the moment an outage ends. */
  async requeueStalled(queue: string, timing: LockTiming): Promise<string[]> {
    return this.#consumer(queue, timing).getBackend().moveStalledJobsToWait();
  }

  #producer(name: string): Producer {
    const producer: Producer = this.#producers.get(name) ?? quiet(new Queue(name, { connection: {} }, this.#backend));
    this.#producers.set(name, producer);
    return producer;
  }

  #consumer(name: string, { lockMs, stallCheckEveryMs }: LockTiming): Consumer {
    const options = { lockDuration: lockMs, stalledInterval: stallCheckEveryMs, maxStalledCount: MOST_RESTARTS };
    const consumer: Consumer =
      this.#consumers.get(name) ?? quiet(new Worker(name, null, { connection: {}, ...options }, this.#backend));
    this.#consumers.set(name, consumer);
    return consumer;
  }

  readonly #backend = (name: string, options: QueueBaseOptions<PostgresConnectionOptions>): PostgresQueueBackend =>
    new PostgresQueueBackend(this.#database.connection, name, options, false);
}

/** A fault also fails the call that met it. Without a listener, BullMQ would print it too. */
function quiet<Emitter extends { on(event: 'error', listener: () => void): unknown }>(emitter: Emitter): Emitter {
  emitter.on('error', () => {});
  return emitter;
}
