import type { PgQueryable } from 'bullmq';
import { UserError } from '../../errors/user-error.js';

/** BullMQ keeps and migrates its own tables here. */
export const QUEUE_SCHEMA = 'parallel_crawl_queue';

/** Each entry takes the database one version further. Released entries never change. */
const MIGRATIONS: readonly string[] = [
  `
  CREATE SCHEMA IF NOT EXISTS parallel_crawl;
  CREATE TABLE parallel_crawl.format (version integer NOT NULL);
  INSERT INTO parallel_crawl.format VALUES (0);

  CREATE TABLE parallel_crawl.workers (id text PRIMARY KEY, heartbeat text NOT NULL, expires_at timestamptz NOT NULL);

  -- What goes with a queued job. Its turn counts the job's starts, and shuts out a worker that has been replaced.
  CREATE TABLE parallel_crawl.mailboxes (
    job text PRIMARY KEY,
    queue text NOT NULL,
    workspace text NOT NULL,
    project text NOT NULL,
    spider text NOT NULL,
    run text NOT NULL,
    history text NOT NULL,
    work text NOT NULL,
    turn integer NOT NULL DEFAULT 0,
    worker text,
    parcel jsonb,
    control text,
    touched_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE INDEX ON parallel_crawl.mailboxes (project, spider);

  CREATE TABLE parallel_crawl.output (
    job text REFERENCES parallel_crawl.mailboxes ON DELETE CASCADE,
    turn integer,
    seq integer,
    stream text NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (job, turn, seq)
  );

  CREATE TABLE parallel_crawl.chunks (
    job text REFERENCES parallel_crawl.mailboxes ON DELETE CASCADE,
    parcel text,
    seq integer,
    bytes bytea NOT NULL,
    PRIMARY KEY (job, parcel, seq)
  );
  ALTER TABLE parallel_crawl.chunks ALTER bytes SET STORAGE EXTERNAL;
  `,
];

/** Creates or upgrades our tables in one transaction. After an error, the client must not be used again. */
export async function migrate(client: PgQueryable, label: string): Promise<void> {
  await client.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtext('parallel_crawl.format'))`);
  const version = await versionOf(client);
  if (version > MIGRATIONS.length) {
    throw new UserError(`the cluster at ${label} was set up by a newer parallel-crawl; upgrade to use it`);
  }
  if (version < MIGRATIONS.length) {
    for (const migration of MIGRATIONS.slice(version)) await client.query(migration);
    await client.query('UPDATE parallel_crawl.format SET version = $1', [MIGRATIONS.length]);
  }
  await client.query('COMMIT');
}

async function versionOf(client: PgQueryable): Promise<number> {
  const found = await client.query(
    `SELECT FROM pg_tables WHERE schemaname = 'parallel_crawl' AND tablename = 'format'`,
  );
  if (found.rows.length === 0) return 0;
  return (await client.query<{ version: number }>('SELECT version FROM parallel_crawl.format')).rows[0]?.version ?? 0;
}
