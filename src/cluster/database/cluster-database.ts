import { setMaxListeners } from 'node:events';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PgQueryable, PostgresConnection, runMigrations } from 'bullmq';
import { UserError } from '../../errors/user-error.js';
import { openPostgres, type PostgresConfig } from '../../machine/open-postgres.js';
import type { ClusterAddress } from '../../model/cluster.js';
import { explainFault, isTransient } from './faults.js';
import { migrate, QUEUE_SCHEMA } from './schema.js';

const POOL_SIZE = 3;
const CONNECT_MS = 10_000;
/** A connection that was cut without a word would otherwise hold its query for a quarter of an hour. */
const QUERY_MS = 30_000;
const RETRY_MS = 250;
const CLOSE_MS = 2000;

/** Notifications only save waiting: every reader also polls. */
export type Channel = 'parallel_crawl_workers' | 'parallel_crawl_submitters';

/** One process's connections to the cluster, which our tables and all of BullMQ's queues share. */
export class ClusterDatabase {
  readonly label: string;
  readonly connection: PostgresConnection;
  readonly #sockets = new Set<Socket>();
  #listening: PgQueryable | undefined;

  private constructor(label: string, config: PostgresConfig) {
    this.label = label;
    this.connection = new PostgresConnection({
      ...config,
      schema: QUEUE_SCHEMA,
      max: POOL_SIZE,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: QUERY_MS,
      keepAlive: true,
      application_name: 'parallel-crawl',
      stream: () => this.#newSocket(),
    });
  }

  /** Sets the database up if it is empty. Throws a UserError that names the remedy, and never the password. */
  static async open({ url, label }: ClusterAddress): Promise<ClusterDatabase> {
    try {
      return await openPostgres(url, async (config) => {
        const database = new ClusterDatabase(label, config);
        try {
          await database.#setUp();
          return database;
        } catch (error) {
          await database.close();
          throw error;
        }
      });
    } catch (error) {
      throw error instanceof UserError ? error : explainFault(error, label);
    }
  }

  async rows<Row>(sql: string, parameters: readonly unknown[] = []): Promise<Row[]> {
    return (await this.connection.pool.query<Row>(sql, parameters)).rows;
  }

  /** Tries until the database is back or `signal` aborts, so the work must be safe to repeat. */
  async persist<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await unlessAborted(work(), signal);
      } catch (error) {
        if (signal.aborted || !isTransient(error)) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  async notify(channel: Channel, payload: string): Promise<void> {
    await this.rows('SELECT pg_notify($1, $2)', [channel, payload]).catch(() => {});
  }

  /** Call it again and again: it renews a subscription that an outage has ended, and says whether it did. */
  async keepListening(channel: Channel, listener: (payload: string) => void): Promise<boolean> {
    const client = await this.connection.getListenClient();
    if (client === this.#listening) return false;
    await client.query(`LISTEN ${channel}`);
    client.on('notification', ({ payload }) => listener(payload ?? ''));
    this.#listening = client;
    return true;
  }

  async close(): Promise<void> {
    await Promise.race([this.connection.close().catch(() => {}), sleep(CLOSE_MS, undefined, { ref: false })]);
    // The driver leaves one open after a login that it gave up, or to a silent server, and the process could not end.
    for (const socket of this.#sockets) socket.destroy();
  }

  #newSocket(): Socket {
    const socket: Socket = new Socket().on('close', () => this.#sockets.delete(socket));
    this.#sockets.add(socket);
    return socket;
  }

  async #setUp(): Promise<void> {
    const client = await this.connection.pool.connect();
    // A lost connection also fails the query in flight, which reports it.
    client.on('error', () => {});
    try {
      // Ours first, so that a newer cluster is refused before BullMQ touches it.
      await migrate(client, this.label);
      await runMigrations(client, QUEUE_SCHEMA);
    } finally {
      client.release(true);
    }
    await this.connection.waitUntilReady();
  }
}

/** A query to a silent server would hold up a Ctrl-C until it timed out. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    setMaxListeners(0, signal);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
