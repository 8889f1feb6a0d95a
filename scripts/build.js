// Bundles each program into dist/NAME/, because a bundle starts several times faster than node_modules.
// `node scripts/build.js crawler` builds only that one.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { bundleDashboard } from './build-dashboard.js';
import { licenceNotices } from './licence-notices.js';

// A program with `warmUp` arguments is one script. If there are any, it starts from a cache made by running it so.
const programs = {
  'parallel-crawl': { main: 'src/cli/parallel-crawl.ts', warmUp: ['warm', 'up', '--exec', 'echo', '--yes'] },
  crawlctl: { main: 'src/cli/crawlctl.ts', warmUp: ['report'] },
  library: { main: 'src/library/main.ts', types: 'src/library/public-types.ts' },
  'library-supervisor': { main: 'src/library/supervisor-main.ts', warmUp: [] },
  reaper: { main: 'src/app/run/execute/reaper-main.ts' },
  viewer: { main: 'src/app/inspect/viewer-main.ts' },
  probe: { main: 'src/crawl/probe/main.ts' },
  crawler: { main: 'src/crawl/main.ts' },
};

const DAY_MS = 86_400_000;

/**
 * Replaces files one by one and keeps recent chunks, so a rebuild does not break a fleet that is running.
 * The .npmignore keeps those out of the package: it lets in this build's files alone, with their code caches.
 */
function install(folder, built, metafile) {
  const shipped = [...built, { path: join(folder, 'LICENSES.txt'), contents: licenceNotices(metafile) }];
  const ignored = ['*', ...shipped.map(({ path }) => `!${basename(path)}*`)];
  mkdirSync(folder, { recursive: true });
  for (const file of [...shipped, { path: join(folder, '.npmignore'), contents: ignored.join('\n') }]) {
    const draft = `${file.path}.${process.pid}`;
    writeFileSync(draft, file.contents);
    renameSync(draft, file.path);
  }
  for (const name of readdirSync(folder)) {
    const writtenAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
    if (writtenAt < Date.now() - DAY_MS) rmSync(join(folder, name));
  }
}

const common = {
  bundle: true,
  write: false,
  metafile: true,
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // What is loaded from node_modules must be among package.json's `dependencies`; what is bundled need not be.
  external: ['better-sqlite3', 'playwright-core', 'pg', 'bullmq', 'fastify', '@fastify/*', 'prom-client'],
  logLevel: 'warning',
};

/** Modules in chunks, so that what is imported on demand is also read on demand. */
async function bundleInChunks(name) {
  const folder = join('dist', name);
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: { main: programs[name].main },
    outdir: folder,
    splitting: true,
    format: 'esm',
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;",
    },
  });
  const { types } = programs[name];
  const declarations = types ? [{ path: join(folder, 'main.d.ts'), contents: readFileSync(types) }] : [];
  install(folder, [...outputFiles, ...declarations], metafile);
}

/**
 * esbuild escapes strings but not regular expressions, and one wide character makes V8 hold the whole source at two
 * bytes a character.
 */
const inAscii = (source) =>
  source.replace(/[\u0080-\uffff]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** One script and its code cache: see cached-main.cjs. */
async function bundleWithCache(name) {
  const folder = resolve('dist', name);
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: [programs[name].main],
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname' },
  });
  const contents = inAscii(outputFiles[0].text);
  // V8 tells sources apart by length alone, so the name must tie a cache to its bundle.
  const bundleName = `bundle-${createHash('sha256').update(contents).digest('hex').slice(0, 12)}.js`;
  const main = readFileSync('scripts/cached-main.cjs', 'utf8').replace('BUNDLE_NAME', bundleName);
  const files = [
    { path: join(folder, 'package.json'), contents: '{ "type": "commonjs" }\n' },
    { path: join(folder, bundleName), contents },
    { path: join(folder, 'main.js'), contents: main },
  ];
  install(folder, files, metafile);
  if (programs[name].warmUp.length === 0) return;
  // Without a cache the program only starts more slowly, so a failure here fails no build.
  const options = { env: { PATH: process.env.PATH }, stdio: 'ignore', timeout: 60_000 };
  spawnSync(process.execPath, ['scripts/warm-cache.cjs', join(folder, 'main.js'), ...programs[name].warmUp], options);
}

async function buildTarget(name) {
  if (name !== 'dashboard') return programs[name].warmUp ? bundleWithCache(name) : bundleInChunks(name);
  const { outputFiles, metafile } = await bundleDashboard('dist/dashboard');
  install('dist/dashboard', outputFiles, metafile);
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(programs), 'dashboard'];
await Promise.all(wanted.map(buildTarget));
