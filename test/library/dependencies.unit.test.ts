import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import lock from '../../package-lock.json' with { type: 'json' };
import { root } from '../support/commands.js';

/** Fastify loads this one; it is listed to hold it at one version. */
const PINNED = ['light-my-request'];
const IMPORTED_PACKAGE =
  /(?:^(?:import\b[^;'"]*|export\b[^;'"]* from |@import )|\bimport\()['"]((?:@[\w.-]+\/)?\w[\w.-]*)['"/]/gm;

test('dependencies are exactly the packages that the source imports, bundled or not', () => {
  const imported = readdirSync(join(root, 'src'), { recursive: true })
    .filter((file) => /\.(tsx?|css)$/.test(file))
    .flatMap((file) => [...readFileSync(join(root, 'src', file), 'utf8').matchAll(IMPORTED_PACKAGE)])
    .map(([, name]) => name);
  expect(Object.keys(manifest.dependencies).sort()).toEqual([...new Set([...imported, ...PINNED])].sort());
});

test('the lock file shows them to an audit that leaves out development tools', () => {
  expect(lock.packages[''].dependencies).toEqual(manifest.dependencies);
  expect(Object.keys(manifest.dependencies).filter((name) => lock.packages[`node_modules/${name}`].dev)).toEqual([]);
});
