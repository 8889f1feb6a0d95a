// In JavaScript, because the benchmarks use it too.
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import pg from 'pg';
import which from 'which';

const DEBIAN_ROOT = '/usr/lib/postgresql';

function findBinaries() {
  const onPath = which.sync('initdb', { nothrow: true });
  if (onPath) return dirname(onPath);
  const versions = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a)) : [];
  return versions.map((version) => join(DEBIAN_ROOT, version, 'bin')).find((bin) => existsSync(join(bin, 'initdb')));
}

const binaries = findBinaries();

export const hasPostgres = binaries !== undefined;

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid?.() !== 0) return undefined;
  const name = execaSync('id', ['postgres'], { reject: false }).failed ? 'nobody' : 'postgres';
  const id = (flag) => Number(execaSync('id', [flag, name]).stdout);
  return { uid: id('-u'), gid: id('-g') };
}

export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * A throwaway server on loopback that asks for a password. `files` go in its data folder.
 * Call `remove` when done, as from `onTestFinished`.
 */
export async function startPostgres(password = 'test-password', { durable = false, files = {} } = {}) {
  const user = serverUser();
  const folder = mkdtempSync(join(tmpdir(), 'parallel-crawl-pg-'));
  if (user) chownSync(folder, user.uid, user.gid);
  const data = join(folder, 'data');
  const port = await freePort();
  const run = (program, args) =>
    execa(join(binaries ?? '', program), ['-D', data, ...args], { cwd: folder, stdin: 'ignore', ...user });
  const url = (database = 'postgres') =>
    `postgresql://postgres:${encodeURIComponent(password)}@127.0.0.1:${port}/${database}`;
  const options = `-h 127.0.0.1 -p ${port} -c unix_socket_directories='' -c fsync=${durable} -c shared_buffers=16MB`;

  const server = {
    port,
    url,
    start: () => run('pg_ctl', ['start', '--wait', '--log', join(folder, 'log'), '-o', options]),
    /** `immediate` is a crash: the next start recovers from the log. */
    stop: (mode = 'fast') => run('pg_ctl', ['stop', '--wait', '--mode', mode]),
    async connect(database) {
      const client = new pg.Client({ connectionString: url(database) });
      client.on('error', () => {});
      await client.connect();
      return client;
    },
    async remove() {
      if (existsSync(join(data, 'postmaster.pid'))) await server.stop('immediate');
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };

  const passwordFile = join(folder, 'password');
  writeFileSync(passwordFile, password);
  if (user) chownSync(passwordFile, user.uid, user.gid);
  const auth = ['--username=postgres', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
  await run('initdb', [...auth, '--no-sync', '--no-locale', '--encoding=UTF8']);
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(data, name), content, { mode: 0o600 });
    if (user) chownSync(join(data, name), user.uid, user.gid);
  }
  await server.start();
  return server;
}
