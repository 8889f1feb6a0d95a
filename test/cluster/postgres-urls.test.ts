import { expect, onTestFinished } from 'vitest';
import { ClusterDatabase } from '../../src/cluster/database/cluster-database.js';
import { parseClusterAddress } from '../../src/model/cluster.js';
import { readPostgres } from '../../src/spiders/scrapai/postgres.js';
import { certificate } from '../support/certificates.js';
import { hasPostgres, startPostgres } from '../support/postgres-server.js';
import { has, testWith } from '../support/programs.js';

const STATE = `SELECT ssl, current_database() AS name, current_setting('work_mem') AS memory
  FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
const ACCESS = 'hostssl postgres all all scram-sha-256\nhostnossl template1 all all scram-sha-256\n';

const test = testWith('PostgreSQL or openssl', hasPostgres && has('openssl'));

test('a URL means what it does to psql, for --from and for the cluster', async () => {
  const [own, other] = [await certificate('db.example'), await certificate('other.example')];
  const files = {
    'server.crt': own.cert,
    'server.key': own.key,
    'pg_hba.conf': ACCESS,
    'postgresql.auto.conf': 'ssl = on',
  };
  const server = await startPostgres(undefined, { files });
  onTestFinished(server.remove);
  const stateAt = (url) =>
    readPostgres(url, 'it', async ({ rows }) => (await rows(STATE))[0]).catch((error) => error.message);
  const encrypted = expect.objectContaining({ ssl: true });
  const expected = {
    '': encrypted,
    'sslmode=allow': encrypted,
    'sslmode=require': encrypted,
    'sslmode=require&uselibpqcompat=true': encrypted,
    'sslmode=no-verify': encrypted,
    [`sslmode=verify-ca&sslrootcert=${own.certFile}`]: encrypted,
    'dbname=template1': expect.objectContaining({ ssl: false, name: 'template1' }),
    'dbname=template1&sslmode=require': expect.stringContaining('pg_hba.conf'),
    'sslmode=disable': expect.stringContaining('pg_hba.conf'),
    'sslmode=verify-full': expect.stringContaining('self-signed'),
    [`sslmode=verify-full&sslrootcert=${own.certFile}`]: expect.stringContaining('does not match'),
    [`sslmode=require&sslrootcert=${other.certFile}`]: expect.stringContaining('self-signed'),
    'sslmode=verify_full': expect.stringContaining('sslmode must be'),
    'password=wrong': expect.stringContaining('correct the user and password'),
    'options=-c%20work_mem%3D7MB': expect.objectContaining({ memory: '7MB' }),
  };
  const found = {};
  for (const query of Object.keys(expected)) found[query] = await stateAt(`${server.url()}?${query}`);
  expect(found).toEqual(expected);

  const cluster = await ClusterDatabase.open(parseClusterAddress(`${server.url()}?options=-c%20work_mem%3D7MB`));
  onTestFinished(() => cluster.close());
  expect(await cluster.rows(STATE)).toMatchObject([{ ssl: true, memory: '7MB' }]);
  expect(await cluster.rows('SHOW search_path')).toEqual([
    { search_path: expect.stringContaining('parallel_crawl_queue') },
  ]);
});
