// A real WordPress on loopback, with a MariaDB of its own. It is configured to call nothing.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const HERE = import.meta.dirname;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function until(what, isReady) {
  for (let tries = 0; tries < 600; tries += 1) {
    if (await isReady()) return;
    await sleep(100);
  }
  throw new Error(`${what} did not start`);
}

/** `root` holds wp-settings.php, and `folder` takes the database. */
export async function startWordPress(root, folder) {
  mkdirSync(folder, { recursive: true });
  const [data, socket, log] = ['data', 'db.sock', 'requests.log'].map((name) => join(folder, name));
  const options = ['--no-defaults', `--datadir=${data}`, `--user=${userInfo().username}`];
  mkdirSync(join(data, 'wordpress'), { recursive: true });
  const database = spawn(
    'mariadbd',
    [
      ...options,
      `--socket=${socket}`,
      '--skip-networking',
      '--skip-grant-tables',
      '--innodb-flush-log-at-trx-commit=0',
    ],
    { stdio: 'ignore', env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` } },
  );
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, WP_ROOT: root, WP_SOCKET: socket, WP_HOST: host, WP_LOG: log };
  const server = spawn('php', ['-d', 'opcache.enable_cli=1', '-S', host, join(HERE, 'wordpress.php')], {
    stdio: 'ignore',
    env,
  });
  const stop = () => Promise.all([server, database].map((child) => child.kill() && once(child, 'exit')));
  await until('MariaDB', () => existsSync(socket)).catch((error) => stop().then(() => Promise.reject(error)));
  return {
    url: `http://${host}/`,
    /** Runs a step of wordpress.php, and gives the published posts. */
    step: (...words) => JSON.parse(execFileSync('php', [join(HERE, 'wordpress.php'), ...words], { env })),
    /** The paths that were asked for since the last call. */
    takeRequests() {
      const paths = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
      writeFileSync(log, '');
      return paths;
    },
    stop,
  };
}
