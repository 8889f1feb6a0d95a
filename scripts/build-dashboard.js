// The dashboard's static files, all served from the package so that no page needs another host.
import { resolve } from 'node:path';
import { build } from 'esbuild';

export function bundleDashboard(folder) {
  return build({
    entryPoints: {
      index: 'src/dashboard/index.html',
      icon: 'src/dashboard/icon.svg',
      main: 'src/dashboard/main.tsx',
      styles: 'src/dashboard/styles/index.css',
    },
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: resolve(folder),
    bundle: true,
    write: false,
    metafile: true,
    minify: true,
    sourcemap: 'linked',
    format: 'esm',
    target: 'es2023',
    logLevel: 'warning',
  });
}
