import pg from 'pg';
import { lastChangesAfter, type StoredChange } from '../../../dataset/feed/read-changes.js';
import { wordPostgresFault } from '../../../errors/postgres-fault.js';
import { errorCode, UserError } from '../../../errors/user-error.js';
import { openPostgres } from '../../../machine/open-postgres.js';
import { MB } from '../../../model/units.js';
import type { Destination, DestinationContext, DestinationSettings } from './destination.js';

const BATCH = { changes: 5000, bytes: 2 * MB };
const TIMEOUTS = { connectionTimeoutMillis: 10_000, query_timeout: 300_000, keepAlive: true };
const TIME = 'timestamp with time zone';
const COLUMNS = {
  id: 'text',
  project: 'text',
  spider: 'text',
  url: 'text',
  item: 'jsonb',
  changed_at: TIME,
  gone_at: TIME,
};
const OWN_TABLE = 'name a "table" that does not exist yet, and it is created';
const REMEDIES = {
  '3D000': 'create the database, or correct its name in the URL',
  '3F000': 'create the schema, or correct "table"',
  '42501': 'grant that to the user in the URL',
  '42P10': `the table needs id as its primary key; ${OWN_TABLE}`,
  '23502': `give that column a default, or ${OWN_TABLE}`,
  '55P03': 'another session has kept the table locked for a minute',
};
/** A number out of range, and nesting too deep. */
const NO_JSONB = new Set(['22003', '54001']);

/** jsonb can hold neither a NUL nor half of a surrogate pair. Other escapes are matched so that they are passed over. */
function storable(json: string): string {
  if (!/\\u(?:0000|d[89a-f])/i.test(json)) return json;
  const escapes = /\\(?:ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f]..)|.)/gi;
  return json.replace(escapes, (whole, unfit?: string) => (unfit ? '\\ufffd' : whole));
}

function rowJson({ id, url, at, op, item }: StoredChange): string {
  const head = JSON.stringify({ id, url, at: new Date(at).toISOString(), gone: op === 'gone' });
  return storable(`${head.slice(0, -1)},"item":${item}}`);
}

function connect(url: string): Promise<pg.Client> {
  return openPostgres(url, async (config) => {
    const client = new pg.Client({ ...config, ...TIMEOUTS, application_name: 'parallel-crawl' });
    // A connection that breaks between statements fails the next one.
    client.on('error', () => {});
    await client.connect();
    return client;
  });
}

/** Creates the table, or checks the one that is there. It may have more columns. Returns its oid. */
async function readyTable(client: pg.Client, name: string, table: string): Promise<string> {
  const { rows: settings } = await client.query('SHOW server_encoding');
  if (settings[0].server_encoding !== 'UTF8') {
    throw new UserError(`the database is in ${settings[0].server_encoding}; create one with ENCODING 'UTF8'`);
  }
  const sql = `SELECT attrelid::text AS oid, attname, format_type(atttypid, NULL) AS type FROM pg_attribute
    WHERE attrelid = to_regclass($1) AND NOT attisdropped`;
  await client.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtext('parallel-crawl tables'))`);
  if ((await client.query(sql, [table])).rowCount === 0) {
    await client.query(`CREATE TABLE ${table} (id text COLLATE "C" PRIMARY KEY, project text NOT NULL, spider text NOT NULL,
      url text, item jsonb NOT NULL, changed_at timestamptz NOT NULL, gone_at timestamptz)`);
  }
  const { rows } = await client.query(sql, [table]);
  await client.query('COMMIT');
  const lacking = Object.entries(COLUMNS)
    .filter(([column, type]) => !rows.some((row) => row.attname === column && row.type === type))
    .map(([column, type]) => `${column} ${type.replace(TIME, 'timestamptz')}`);
  if (lacking.length > 0)
    throw new UserError(`the table ${name} has another shape, without ${lacking.join(', ')}; ${OWN_TABLE}`);
  return rows[0].oid;
}

/** One row for each item, kept current by upsert. */
export function postgresDestination(settings: DestinationSettings, { project, feed }: DestinationContext): Destination {
  // SQLAlchemy's URLs name a driver.
  const url = settings.to.replace(/^[^:]+/, 'postgresql');
  const name = (settings.table ?? 'crawl_items').toLowerCase();
  const table = name.split('.').map(pg.escapeIdentifier).join('.');
  const upsert = `INSERT INTO ${table} (id, project, spider, url, item, changed_at, gone_at)
    SELECT id, $1, $2, url, item, at, CASE WHEN gone THEN at END
    FROM jsonb_to_recordset($3::jsonb) AS change (id text, url text, item jsonb, at timestamptz, gone boolean)
    ON CONFLICT (id) DO UPDATE SET url = excluded.url, item = excluded.item, changed_at = excluded.changed_at,
      gone_at = excluded.gone_at`;
  let client: pg.Client | undefined;

  // In a transaction, so that the statement of a killed process cannot commit after a newer one.
  async function write(connection: pg.Client, spider: string, changes: readonly StoredChange[]): Promise<void> {
    await connection.query(`BEGIN; SET LOCAL lock_timeout = '1min'`);
    try {
      await connection.query(upsert, [project, spider, `[${changes.map(rowJson).join(',')}]`]);
      await connection.query('COMMIT');
    } catch (error) {
      const [first, ...others] = changes;
      if (!NO_JSONB.has(errorCode(error) ?? '') || !first?.item?.startsWith('{')) throw error;
      await connection.query('ROLLBACK');
      // An item that jsonb refuses is stored as one string, so that it neither is lost nor holds up the rest.
      if (others.length === 0) return write(connection, spider, [{ ...first, item: JSON.stringify(first.item) }]);
      const half = Math.ceil(changes.length / 2);
      await write(connection, spider, changes.slice(0, half));
      await write(connection, spider, changes.slice(half));
    }
  }

  const query = new URLSearchParams(url.split('?')[1]);
  const server = url.replace(/\?.*/s, '').replace(/\/\/.*@/s, '//');
  return {
    place: JSON.stringify([server, ...['host', 'port', 'dbname'].map((key) => query.get(key)), name]),
    unit: 'row',
    readsFeed: true,
    nextBatch({ spider, position }) {
      const changes = lastChangesAfter(feed, spider, Number(position), BATCH);
      const last = changes.at(-1);
      const send = (): Promise<number> => write(client as pg.Client, spider, changes).then(() => changes.length);
      return last ? { position: String(last.number), send } : null;
    },
    async open() {
      client = await connect(url);
      return readyTable(client, name, table);
    },
    close: async () => client?.end(),
    explain: (error) => wordPostgresFault(error, REMEDIES),
  };
}
