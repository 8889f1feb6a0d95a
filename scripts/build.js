// Bundles each program into dist/NAME/, because a bundle starts several times faster than node_modules.
// `node scripts/build.js crawler` builds only that one.
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const programs = {
  'parallel-crawl': { main: 'src/cli/parallel-crawl.ts' },
  crawlctl: { main: 'src/cli/crawlctl.ts' },
  reaper: { main: 'src/app/reaper-main.ts' },
  crawler: { main: 'src/crawl/main.ts' },
};

const DAY_MS = 86_400_000;

/** Replaces files one by one and keeps recent chunks, so a rebuild does not break a fleet that is running. */
function install(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const file of files) {
    const draft = `${file.path}.${process.pid}`;
    writeFileSync(draft, file.contents);
    renameSync(draft, file.path);
  }
  for (const name of readdirSync(folder)) {
    const writtenAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
    if (writtenAt < Date.now() - DAY_MS) rmSync(join(folder, name));
  }
}

async function bundle(name) {
  const folder = join('dist', name);
  const { outputFiles } = await build({
    entryPoints: programs[name],
    outdir: folder,
    bundle: true,
    splitting: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    external: ['better-sqlite3', 'playwright-core', 'pg', 'systeminformation'],
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;",
    },
    logLevel: 'warning',
  });
  install(folder, outputFiles);
}

const wanted = process.argv.slice(2);
await Promise.all((wanted.length > 0 ? wanted : Object.keys(programs)).map(bundle));
