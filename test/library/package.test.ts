import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { SQLITE_DRIVER } from '../../src/machine/sqlite-driver.js';
import { root } from '../support/commands.js';
import { serve } from '../support/http-server.js';
import { writeFiles } from '../support/scratch.js';

// A user's project outside the checkout, with the unpacked tarball and the declared dependencies alone.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'parallel-crawl-test-')));
const installed = join(home, 'node_modules/parallel-crawl');
const stale = join(root, 'dist/crawler/chunk-STALE.js');
const inHome = execa({ cwd: home, extendEnv: false, env: { PATH: process.env.PATH }, reject: false, all: true });
const example = /```js\n(.*?)```/s.exec(readFileSync(join(root, 'docs/library.md'), 'utf8'))[1];
let packed: string[];

beforeAll(async () => {
  writeFileSync(stale, '');
  await execa('npm', ['pack', '--ignore-scripts', '--offline', `--cache=${home}/.npm`, root], { cwd: home });
  const tarball = join(home, `${manifest.name}-${manifest.version}.tgz`);
  mkdirSync(installed, { recursive: true });
  await execa('tar', ['-xzf', tarball, '--strip-components=1'], { cwd: installed });
  packed = (await execa('tar', ['-tzf', tarball], { lines: true })).stdout.map((path) => path.slice('package/'.length));
  for (const name of new Set([...Object.keys(manifest.dependencies), SQLITE_DRIVER])) {
    mkdirSync(dirname(join(home, 'node_modules', name)), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), join(home, 'node_modules', name));
  }
});

afterAll(() => {
  for (const path of [stale, home]) rmSync(path, { recursive: true, force: true });
});

test('holds one build, and the notices of what it bundles', () => {
  const tops = new Set(packed.map((path) => path.split('/')[0]));
  expect([...tops].sort()).toEqual([
    'LICENSE',
    'README.md',
    'bin',
    'dist',
    'docs',
    'package.json',
    'schemas',
    'scrapy-plugin',
  ]);
  expect(packed).not.toContain('dist/crawler/chunk-STALE.js');
  const scripts = packed.filter((path) => /^dist\/.*\.js$/.test(path));
  expect(packed.filter((path) => path.endsWith('.js.map')).sort()).toEqual(scripts.map((path) => `${path}.map`).sort());
  expect(readFileSync(join(installed, 'dist/dashboard/LICENSES.txt'), 'utf8')).toMatch(/== preact .*\s+.*MIT License/);
});

test("runs the manual's example on our crawler, printing nothing of its own", async () => {
  const site = await serve((_, response) => response.setHeader('content-type', 'text/html').end('<h1>Hello</h1>'));
  const spider = {
    start_urls: [`${site.origin}/`],
    schedule: '0 3 * * *',
    rules: [{ allow: ['.'], callback: 'page' }],
    callbacks: { page: { extract: { title: { css: 'h1::text' } } } },
  };
  writeFiles(home, { 'example.mjs': example, 'projects/news/spiders/hello.json': spider });
  expect(await inHome`${process.execPath} example.mjs`).toMatchObject({
    all: expect.stringMatching(/^1 spiders, \d at a time\nhello ok 1$/),
    exitCode: 0,
  });
});

test('serves the dashboard', async () => {
  const server = inHome`${installed}/bin/crawlctl serve --port 0 --no-scheduler`;
  onTestFinished(() => void server.kill('SIGKILL'));
  let said = '';
  server.all.on('data', (chunk) => (said += chunk));
  await expect.poll(() => said).toMatch(/http:\S+ /);
  const response = await fetch(new URL('/main.js', /http:\S+/.exec(said)[0]));
  expect(await response.text()).toBe(readFileSync(join(root, 'dist/dashboard/main.js'), 'utf8'));
});

test.each([
  ['was never built', {}],
  ['does not load', { 'build/Release/better_sqlite3.node': 'for another Node' }],
])('names the remedy when the SQLite addon %s', async (_, files) => {
  const addon = join(installed, 'node_modules', SQLITE_DRIVER);
  onTestFinished(() => rmSync(dirname(addon), { recursive: true }));
  for (const part of ['lib', 'package.json']) {
    cpSync(join(root, 'node_modules', SQLITE_DRIVER, part), join(addon, part), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules/bindings'), join(addon, '../bindings'));
  writeFiles(addon, files);
  const { all } = await inHome`${installed}/bin/parallel-crawl shop acme --exec echo`;
  expect(all).toMatch(/^parallel-crawl: better-sqlite3 is not built for Node v\d.*rebuild it.*$/);
});

test.each(['parallel-crawl', 'crawlctl'])('with LOG_LEVEL=debug, %s traces a bug to the source', async (command) => {
  writeFiles(home, { 'bug.cjs': "process.stdout.write = () => { throw new Error('a bug'); };" });
  const env = { PATH: process.env.PATH, LOG_LEVEL: 'debug', NODE_OPTIONS: '--require ./bug.cjs' };
  const { all } = await inHome({ env })`${installed}/bin/${command} --version`;
  expect(all).toMatch(/Error: a bug\n.*\/src\/[\w/-]+\.ts:\d+/s);
});

test('exports two functions and the schemas, and nothing else', async () => {
  const script = `
    console.log(Object.keys(require('parallel-crawl')).join());
    console.log(require('parallel-crawl/schemas/project.schema.json').type);
    require('parallel-crawl/dist/crawler/main.js');`;
  expect(await inHome`${process.execPath} -e ${script}`).toMatchObject({
    stdout: 'planFleet,runFleet\nobject',
    stderr: expect.stringContaining('ERR_PACKAGE_PATH_NOT_EXPORTED'),
  });
});

test('has types that hold in a strict project with no other types', async () => {
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    types: [],
    noEmit: true,
  };
  writeFiles(home, {
    'tsconfig.json': { compilerOptions, files: ['typed.mts'] },
    'typed.mts': `${example}
      declare const process: { exitCode: number; once(signal: string, listener: () => void): void };
      // @ts-expect-error
      runFleet({ project: 'news', timout: 5 });`,
  });
  expect(await inHome`${root}/node_modules/.bin/tsc`).toMatchObject({ all: '', exitCode: 0 });
});
