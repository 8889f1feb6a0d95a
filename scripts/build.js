// Bundles each program into dist/NAME/, because a bundle starts about twice as fast as node_modules.
// `node scripts/build.js crawler` builds only that one.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { build } from 'esbuild';
import { bundleDashboard } from './build-dashboard.js';
import { licenceNotices } from './licence-notices.js';

const programs = {
  'parallel-crawl': { main: 'src/cli/parallel-crawl.ts', oneScript: true },
  crawlctl: { main: 'src/cli/crawlctl.ts', oneScript: true },
  library: { main: 'src/library/main.ts', types: 'src/library/public-types.ts' },
  'library-supervisor': { main: 'src/library/supervisor-main.ts', oneScript: true },
  'queue-supervisor': { main: 'src/app/run/queue/supervisor-main.ts', oneScript: true },
  reaper: { main: 'src/app/run/execute/reaper-main.ts' },
  viewer: { main: 'src/app/inspect/viewer-main.ts' },
  deliverer: { main: 'src/app/delivery/deliverer-main.ts' },
  publisher: { main: 'src/publish/thread-main.ts' },
  pdf: { main: 'src/crawl/pdf/thread-main.ts' },
  probe: { main: 'src/crawl/probe/main.ts' },
  crawler: { main: 'src/crawl/main.ts', bases: ['src/crawl/run-order.ts', 'src/extract/create-page-reader.ts'] },
};

const DAY_MS = 86_400_000;

/**
 * Replaces files one by one and keeps recent chunks, so a rebuild does not break a fleet that is running.
 * The .npmignore keeps those out of the package: it lets in this build's files alone.
 */
function install(folder, built, metafile) {
  const shipped = [...built, { path: join(folder, 'LICENSES.txt'), contents: licenceNotices(metafile) }];
  const ignored = ['*', ...shipped.map(({ path }) => `!${basename(path)}`)];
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
  // Node reads a map only when asked to, and needs no source text to name a file and a line.
  sourcemap: 'linked',
  sourcesContent: false,
  // These load files from their own folders, or serve only the server, the cluster and destinations.
  external: ['playwright-core', 'pg', 'bullmq', 'fastify', '@fastify/*', 'prom-client', '@aws-sdk/*'],
  logLevel: 'warning',
};

/**
 * esbuild makes a chunk for each set of entry points that share code, so a start would open over fifty files at once.
 * When every module that is imported on demand also imports the `bases`, all that each needs stays in one chunk.
 */
function keepTogether(bases) {
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: relative('.', join(resolveDir, path)), namespace: 'on-demand' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: `${bases.map((base) => `import './${base}';`).join('')} export * from './${path}';`,
      resolveDir: '.',
    }));
  };
  return { name: 'keep-together', setup };
}

/**
 * To `import` a built-in module, Node reads each of its exports, and so loads parts that nobody uses, such as Web Crypto.
 * `require` does not.
 */
const requireBuiltIns = {
  name: 'require-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ kind, path }) =>
      kind === 'import-statement' ? { path, namespace: 'required', sideEffects: false } : { path, external: true },
    );
    bundler.onLoad({ filter: /./, namespace: 'required' }, async ({ path }) => {
      const names = Object.keys((await import(path)).default);
      // Marked pure, so that an export is read only if something imports it.
      const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => required.${name})();`);
      return { contents: `const required = require('${path}'); export default required; ${exports.join('')}` };
    });
  },
};

/** Modules in chunks, so that what is imported on demand is also read on demand. */
async function bundleInChunks(name) {
  const folder = join('dist', name);
  const { main, bases, types } = programs[name];
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: { main },
    outdir: folder,
    splitting: true,
    plugins: bases ? [keepTogether(bases), requireBuiltIns] : [],
    format: 'esm',
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;",
    },
  });
  const declarations = types ? [{ path: join(folder, 'main.d.ts'), contents: readFileSync(types) }] : [];
  install(folder, [...outputFiles, ...declarations], metafile);
}

/**
 * For the programs that use systeminformation. It imports its own CommonJS files on demand, and esbuild drops the
 * named exports of such a file when it becomes a chunk.
 */
async function bundleAsOneScript(name) {
  const folder = join('dist', name);
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: { main: programs[name].main },
    outdir: folder,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname' },
  });
  const manifest = { path: join(folder, 'package.json'), contents: '{ "type": "commonjs" }\n' };
  install(folder, [manifest, ...outputFiles], metafile);
}

async function buildTarget(name) {
  if (name !== 'dashboard') return programs[name].oneScript ? bundleAsOneScript(name) : bundleInChunks(name);
  const { outputFiles, metafile } = await bundleDashboard('dist/dashboard');
  install('dist/dashboard', outputFiles, metafile);
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(programs), 'dashboard'];
await Promise.all(wanted.map(buildTarget));
