import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../support/commands.js';
import { PAGES, prose, read } from './pages.js';

/** As GitHub makes them. */
function anchorsOf(page: string) {
  return [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page: string) {
  return [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(#[^)]*)?\)/g)].map(
    ([, path, anchor = '']) => (path ? join(dirname(page), path) : page) + anchor,
  );
}

function resolves(link: string) {
  const [path, anchor] = link.split('#');
  return existsSync(join(root, path)) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

test('every link leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) => linksOf(page).flatMap((link) => (resolves(link) ? [] : `${page}: ${link}`)));
  expect(broken).toEqual([]);
});

test('the README links every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test('a page that the source names exists', () => {
  const named = readdirSync(join(root, 'src'), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => read(join('src', file)).match(/docs\/[\w-]+\.md(#[\w-]+)?/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter((link) => !resolves(link))).toEqual([]);
});
