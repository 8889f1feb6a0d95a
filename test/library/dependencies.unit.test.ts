import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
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

test("outside the server, only a view's type is imported, so that no other program loads zod for it", () => {
  const sources = readdirSync(join(root, 'src'), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const textOf = (file) => readFileSync(join(root, 'src', file), 'utf8');
  const views = sources.filter((file) => file.startsWith('model/') && textOf(file).includes("from 'zod'"));
  const loadsView = new RegExp(
    `^import (?!type )[^;]*/model/(${views.map((file) => parse(file).name).join('|')})\\.js'`,
    'm',
  );
  const loaders = sources.filter((file) => !views.includes(file) && loadsView.test(textOf(file)));
  expect([...new Set(loaders.map(dirname))]).toEqual(['server/v1']);
});
