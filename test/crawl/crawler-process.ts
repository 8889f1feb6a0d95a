import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { CRAWLER_NODE_FLAGS } from '../../src/model/crawl-messages.js';
import { workspaceAt } from '../../src/model/workspace.js';
import { root } from '../support/commands.js';
import { runSql } from '../support/databases.js';

/** Starts the real crawler as the supervisor does. `shell` is run first, in the shell that becomes the crawler. */
export function startCrawler(home: string, definition, { shell = ':', ...order } = {}) {
  const command = [process.execPath, ...CRAWLER_NODE_FLAGS, join(root, 'dist/crawler/main.js')];
  const child = spawn('sh', ['-c', `${shell}; exec "$@"`, 'sh', ...command], {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    env: { PATH: process.env.PATH },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  child.stdin.on('error', () => {});
  send({
    workspace: workspaceAt(home),
    project: 'p',
    run: randomUUID(),
    definition,
    fresh: false,
    limit: null,
    ...order,
  });

  const reports = [];
  const output = { stdout: '', stderr: '' };
  createInterface({ input: child.stdio[3] }).on('line', (line) => reports.push(JSON.parse(line)));
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (data) => {
      output[name] += data;
    });
  }
  const ended = once(child, 'close').then(([exitCode]) => {
    const result = reports.find(({ type }) => type === 'result');
    return { exitCode, ...output, reports, ...result, items: result?.output ? readItems(result.output) : null };
  });
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { child, send, reports, output, ended, stop };
}

export const crawl = (home: string, definition, order = {}) => startCrawler(home, definition, order).ended;

export function readItems(path: string) {
  return readFileSync(path, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export const spiderFolder = (home: string, name = 's') => join(home, 'data/p', name);

export function publishedFiles(home: string) {
  const files = readdirSync(spiderFolder(home), { recursive: true });
  return files.filter((file) => /^\d{4}-\d\d-\d\d\/crawl_\d{6}\.jsonl$/.test(file)).sort();
}

/** Reads or changes the spider's own SQLite file. */
export const sql = (home: string, text: string) => runSql(join(spiderFolder(home), 'crawl.db'), text);
