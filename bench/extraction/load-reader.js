import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** A function from a fetched page to its article and the CPU time that it took, as in a spider without rules. */
export async function loadReader() {
  const folder = mkdtempSync(join(tmpdir(), 'articles-'));
  const outfile = join(folder, 'reader.cjs');
  try {
    const entryPoints = [join(import.meta.dirname, '../../src/extract/create-page-reader.ts')];
    await build({ entryPoints, outfile, bundle: true, platform: 'node', logLevel: 'error' });
    const { default: bundle } = await import(pathToFileURL(outfile));
    const reader = await bundle.createPageReader({ name: 'articles' });
    return (page) => {
      const before = process.cpuUsage();
      const { items } = reader.read(page, reader.visitForStartUrl(page.url));
      const { user, system } = process.cpuUsage(before);
      return { item: items[0] ?? {}, cpuMs: (user + system) / 1000 };
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
