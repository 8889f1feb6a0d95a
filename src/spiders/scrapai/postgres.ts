import pg from 'pg';
import { type Remedies, wordPostgresFault } from '../../errors/postgres-fault.js';
import { UserError } from '../../errors/user-error.js';
import { openPostgres, type PostgresConfig } from '../../machine/open-postgres.js';
import type { Snapshot } from './source.js';

const CONNECT_MS = 10_000;
const QUERY_MS = 60_000;
const LOCK_WAIT_MS = 3000;

const REMEDIES: Remedies = {
  '3D000': "correct the database's name in the URL",
  '42501': 'grant this user SELECT on spiders, spider_rules and spider_settings',
  '55P03': 'another program has locked its tables; try again when that has finished',
};

/** JSON stays text, as SQLite gives it. */
function jsonAsText(): pg.CustomTypesConfig {
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.JSON, pg.types.builtins.JSONB]) types.setTypeParser(type, String);
  return types;
}

function snapshotOf(client: pg.Client): Snapshot {
  const rows: Snapshot['rows'] = async (sql, parameter) =>
    (await client.query(sql, parameter === undefined ? [] : [parameter])).rows;
  const columnsSql = 'SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0';
  return { rows, columns: async (table) => (await rows(columnsSql, table)).map((row) => String(row.attname)) };
}

async function connect(config: PostgresConfig): Promise<pg.Client> {
  const limits = { connectionTimeoutMillis: CONNECT_MS, query_timeout: QUERY_MS };
  const client = new pg.Client({ ...config, ...limits, types: jsonAsText() });
  // A lost connection also fails the query in flight, which reports it.
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    await client.end();
    throw error;
  }
}

export async function readPostgres<Result>(
  url: string,
  label: string,
  read: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  let client: pg.Client | undefined;
  try {
    client = await openPostgres(url, connect);
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = ${LOCK_WAIT_MS}`);
    return await read(snapshotOf(client));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`cannot read ${label}: ${wordPostgresFault(error, REMEDIES)}`);
  } finally {
    await client?.end();
  }
}
