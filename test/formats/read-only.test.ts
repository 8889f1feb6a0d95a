import { cpSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { root } from '../support/commands.js';
import { embeddingsServer } from '../support/embeddings-server.js';
import { keptWorkspace, RELEASES } from '../support/kept-workspace.js';
import { scratch } from '../support/scratch.js';

/** Root may write anywhere, unless it gives up that capability. */
const LIMITED = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : [];
const filesIn = (folder: string) => readdirSync(folder, { recursive: true }).sort();

/** Runs `work` with a way to start commands that cannot write in the folder, and checks that they cannot. */
async function whileReadOnly(home: string, env: object, work) {
  const temporary = scratch();
  const run = (...words: string[]) => {
    const [program, ...args] = [...LIMITED, ...words];
    return execa(program, args, { cwd: home, env: { ...env, TMPDIR: temporary }, reject: false });
  };
  const before = filesIn(home);
  await execa('chmod', ['-R', 'a-w', home]);
  try {
    expect((await run('touch', 'data/file')).exitCode).toBe(1);
    await work(run);
  } finally {
    await execa('chmod', ['-R', 'u+w', home]);
  }
  expect(filesIn(home)).toEqual(before);
  expect(filesIn(temporary).filter((name) => name.includes('copy'))).toEqual([]);
}

/** Each leaves the workspace database's write-ahead log in one of the states in which a copy may find it. */
const LOGS = {
  'with a log': () => {},
  'with a log and its index': (file) => {
    const reader = openSqlite(file, { readonly: true });
    reader.pragma('schema_version');
    reader.close();
    expect(existsSync(`${file}-shm`)).toBe(true);
  },
  'without a log': (file) => {
    openSqlite(file).exec('SELECT * FROM sqlite_schema').close();
    expect(existsSync(`${file}-wal`)).toBe(false);
  },
};
/** A reader that may write leaves an index beside each database, which counts as disk in use. */
const resultOf = ({ exitCode, stderr, stdout }) => [exitCode, stderr, stdout.replace(/\d+ KB/g, 'KB')];
const crawlctl = join(root, 'bin/crawlctl');

test('a read-only workspace reads as a writable one, in whatever state its log is', async () => {
  const lines = ['export shop', 'stats shop', 'report shop', 'runs night', 'search news'];
  const writable = await keptWorkspace(RELEASES[0]);
  const wanted = [];
  for (const line of lines) {
    const result = await writable.run(`crawlctl ${line}`);
    expect(result.stdout, line).toMatch(/news|broken|interrupted/);
    wanted.push(resultOf(result));
  }
  for (const [state, leaveLog] of Object.entries(LOGS)) {
    const { home, env } = await keptWorkspace(RELEASES[0]);
    leaveLog(join(home, 'data/parallel-crawl.db'));
    await whileReadOnly(home, env, async (run) => {
      const results = await Promise.all(lines.map((line) => run(crawlctl, ...line.split(' '))));
      expect(results.map(resultOf), state).toEqual(wanted);
    });
  }
});

test('a read-only workspace is searched by meaning, and only what its vectors lack is embedded', async () => {
  const server = await embeddingsServer();
  const home = scratch({
    'data/news/paper/2020-01-01/crawl_010101.jsonl': '{"url":"https://paper.example/1","title":"Automobiles"}',
    'data/news/wire/2020-01-01/crawl_010101.jsonl': '{"url":"https://wire.example/1","title":"Puppies"}',
  });
  const env = { ...server.env, no_proxy: '*' };
  await execa(crawlctl, ['search', '--semantic', 'cars', '--spider', 'paper'], { cwd: home, env });
  await whileReadOnly(home, env, async (run) => {
    const { stdout, stderr } = await run(crawlctl, 'search', '--semantic', 'dogs');
    expect(stdout).toMatch(/^1\. Puppies.*2\. Automobiles/s);
    expect(stderr).toContain('the next search will embed 1 passage again');
  });
  expect(server.passages()).toEqual(['Automobiles', 'Puppies']);
});

test('what would change a read-only workspace is refused, and not done to a copy', async () => {
  const { home, env } = await keptWorkspace(RELEASES[0]);
  await whileReadOnly(home, env, async (run) => {
    for (const line of ['pause shop news', 'cancel shop', 'accept shop prices', 'prune', 'disable shop news']) {
      expect(await run(crawlctl, ...line.split(' ')), line).toMatchObject({
        failed: true,
        stderr: expect.stringContaining('no permission'),
      });
    }
    expect((await run(join(root, 'bin/parallel-crawl'), 'shop', '--dry-run')).stdout).toContain('catalogue');
  });
});

test('a reader sees a later migration in a file that it cannot write, and a newer file is refused by name', async () => {
  const home = scratch();
  mkdirSync(join(home, 'data'));
  cpSync(join(root, 'test/fixtures/workspaces', RELEASES[0], 'data/shop/news/crawl.db'), join(home, 'data/old.db'));
  cpSync(join(home, 'data/old.db'), join(home, 'data/new.db'));
  openSqlite(join(home, 'data/new.db')).exec('PRAGMA user_version = 99').close();
  const reader = join(scratch(), 'reader.cjs');
  await build({
    stdin: {
      resolveDir: root,
      contents: `import { openSqliteFileToRead, openSqliteFileOrCopy } from './src/machine/sqlite-file.ts';
        const format = { mark: 'pcsp', migrations: ['', 'ALTER TABLE crawls ADD later DEFAULT 7'], pragmas: [], lockWaitMs: 0 };
        for (const open of [openSqliteFileToRead, openSqliteFileOrCopy])
          console.log(open(process.argv[2], format).prepare('SELECT sum(later) FROM crawls').pluck().get());`,
    },
    ...{ bundle: true, platform: 'node', define: { 'import.meta.dirname': '__dirname' }, outfile: reader },
  });
  const env = { NODE_PATH: join(root, 'node_modules'), NO_COLOR: '1' };
  await whileReadOnly(home, env, async (run) => {
    expect((await run(process.execPath, reader, 'data/old.db')).stdout).toBe('14\n14');
    expect((await run(process.execPath, reader, 'data/new.db')).stderr).toContain('data/new.db was written by a newer');
  });
  expect((await execa(process.execPath, [reader, 'data/old.db'], { cwd: home, env })).stdout).toBe('14\n14');
});
