import { expect, onTestFinished, test, vi } from 'vitest';
import { UrlStorer } from '../../../src/app/batches/url-storer.js';
import { newestPages, pageStats } from '../../../src/app/batches/view-pages.js';
import { workspaceAt } from '../../../src/model/workspace.js';
import { openStore } from '../../../src/store/open-store.js';
import { findRuns } from '../../../src/store/run-records.js';
import { scratch } from '../../support/scratch.js';
import { article, site } from './page-site.js';

// Outside a bundle, the crawler is not beside this code.
vi.mock('../../../src/machine/processes/built-programs.js', () => ({
  builtProgram: (name) => `${import.meta.dirname}/../../../dist/${name}/main.js`,
}));

function storerWith(allowPrivate: boolean) {
  const settings = { DOWNLOAD_DELAY: 0, ALLOW_PRIVATE_ADDRESSES: true };
  const workspace = workspaceAt(scratch({ 'projects/batch/project.json': { settings } }));
  const store = openStore(workspace);
  const storer = new UrlStorer(workspace, store, { allowPrivate });
  onTestFinished(() => storer.close().then(() => store.close()));
  return { workspace, store, storer };
}

test('many calls share one crawler, and none waits for a slow page', async () => {
  const paths = Array.from({ length: 30 }, (_, index) => `/${index}`);
  const { origin } = await site({
    ...Object.fromEntries(paths.map((path) => [path, article(path, 'Words.')])),
    '/slow': () => {},
  });
  const { workspace, store, storer } = storerWith(true);

  const slow = storer.store({ url: `${origin}/slow` });
  const [missing, invalid, ...replies] = await Promise.all([
    storer.store({ url: `${origin}/missing` }),
    storer.store({ url: 'file:///a' }),
    ...paths.map((path) => storer.store({ url: origin + path, tags: 'all' })),
    storer.store({ url: `${origin}/0`, tags: 'twice', policy: '30_days' }),
  ]);

  expect(replies).toEqual([...paths, '/0'].map((title) => ({ success: true, url: origin + title, title })));
  expect([missing.error, invalid.error]).toEqual([
    expect.stringContaining('404'),
    expect.stringContaining('not a URL'),
  ]);
  expect(findRuns(store, {})).toHaveLength(1);
  expect(pageStats(workspace)).toMatchObject({
    listed: 30,
    policies: [
      { policy: 'permanent', pages: 29 },
      { policy: '30_days', pages: 1 },
    ],
    topTags: [
      { tag: 'all', pages: 30 },
      { tag: 'twice', pages: 1 },
    ],
  });
  expect(newestPages(workspace, 5)).toHaveLength(5);
  await storer.close();
  expect(await slow).toEqual({ success: false, error: 'the server is stopping' });
}, 30_000);

test("refuses a private address unless it is allowed, whatever the project's settings", async () => {
  const { origin, requests } = await site({ '/': article('Home', 'Private.') });
  const reply = await storerWith(false).storer.store({ url: origin });
  expect(reply).toEqual({ success: false, error: expect.stringContaining('private address') });
  expect(requests).toEqual([]);
}, 30_000);
