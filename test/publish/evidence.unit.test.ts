import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chance } from '../../bench/checks/chance.js';
import { missingUrls } from '../../src/app/inspect/holds/missing-urls.js';
import { sampleItems } from '../../src/app/inspect/holds/sample-items.js';
import { withDataset } from '../../src/dataset/open-dataset.js';
import { recentProfiles, recordProfile } from '../../src/dataset/profiles.js';
import { runChecks } from '../../src/publish/checks/run-checks.js';
import { faultyFieldsFor } from '../../src/publish/evidence/faulty-fields.js';
import { figureOf, gaugeOf } from '../../src/publish/evidence/figures.js';
import { ItemsProfiler } from '../../src/publish/profile/items-profiler.js';
import { storedProfile } from '../../src/publish/profile/stored-profile.js';
import { scratch } from '../support/scratch.js';

const range = (count) => Array.from({ length: count }, (_, at) => at);
const PRODUCTS = range(100).map((id) => ({
  url: `https://shop.example/${id}`,
  title: chance(id).words(6),
  text: chance(id + 100).words(60),
  offers: [{ price: 10 + id }],
}));
const NO_LOSS = Object.fromEntries(
  ['refused', 'failed', 'missing', 'junk', 'blank'].map((loss) => [loss, { count: 0 }]),
);

function profileOf(items, { pages = {}, links = 100, incremental = false } = {}) {
  const profiler = new ItemsProfiler();
  for (const item of items) profiler.add(item);
  return {
    counts: { items: items.length, succeeded: items.length + 1, refused: 0, failed: 0, incremental },
    definitionHash: 'same',
    items: profiler.profile,
    pages: { read: items.length + 1, withItems: items.length, known: null, ...NO_LOSS, ...pages },
    starts: { 'https://shop.example/': { all: links, toItems: links } },
  };
}

/** The first finding of a crawl that follows five sound ones, and its figure before and now, as they are stored. */
function judged(crawl) {
  const usual = storedProfile(profileOf(PRODUCTS));
  const history = range(5).map(() => ({ profile: usual, findings: [], accepted: false }));
  const findings = runChecks({ crawl, incremental: false, limits: {}, history });
  const [finding] = JSON.parse(JSON.stringify(findings));
  const figure = figureOf(finding);
  const { label, read } = gaugeOf(figure, finding.field);
  return {
    finding,
    figure,
    label,
    values: [usual, storedProfile(crawl, findings)].map((each) => Number(read(each).toFixed(2))),
  };
}

// The profile counts the commonest value a little too low.
test.each([
  ['Items in which title is filled', 97, () => ({ title: ' ' }), [1, 0.03], ['title']],
  ['Items in which offers[].price is filled', 50, (at) => ({ offers: [{ seller: at }] }), [1, 0.5], ['offers[].price']],
  [
    'Items whose offers[].price is a number',
    40,
    (at) => ({ offers: [{ price: `ask ${chance(at).words(2)}` }] }),
    [1, 0.6],
    ['offers[].price'],
  ],
  ['Items that share one title', 60, () => ({ title: 'Welcome to our little shop' }), [0, 0.59], ['title']],
  [
    'Items whose title repeats an earlier one',
    99,
    (at) => ({ title: `The department of ${'abcdefg'[at % 7]} and all its things` }),
    [0, 0.92],
    ['title'],
  ],
  [/^Items whose text is under \d+ characters long$/, 70, (at) => ({ text: chance(at).words(3) }), [0, 0.7], ['text']],
  ['Items with garbled text', 30, (at) => ({ title: `${PRODUCTS[at].title} MÃ¼ller` }), [0, 0.3], ['title']],
  [
    'Items that are all the same',
    40,
    (at) => ({ ...PRODUCTS[0], url: PRODUCTS[at].url, title: 'Please accept our cookies' }),
    [0, 0.39],
    ['title', 'text', 'offers'],
  ],
])('charts "%s", and tells the bad items from the good', (name, spoilt, change, expected, marked) => {
  const items = PRODUCTS.map((item, at) => (at < spoilt ? { ...item, ...change(at) } : item));
  const { finding, figure, label, values } = judged(profileOf(items));
  expect(label).toMatch(name);
  expect(values).toEqual(expected);
  expect(items.map(faultyFieldsFor(figure, finding.field ?? '', items))).toEqual(
    range(100).map((at) => (at < spoilt ? marked : [])),
  );
});

test.each([
  ['Items', profileOf(PRODUCTS.slice(0, 60)), [100, 60]],
  [
    'Pages that were refused or failed',
    profileOf(PRODUCTS, { pages: { refused: { count: 40 }, failed: { count: 5 } } }),
    [0, 45],
  ],
  ['Pages that were walls or error pages', profileOf(PRODUCTS, { pages: { junk: { count: 50 } } }), [0, 50]],
  ['Paged lists that broke off', profileOf(PRODUCTS, { pages: { cut: { count: 1 } } }), [0, 1]],
  ['Links taken from https://shop.example/', profileOf(PRODUCTS, { links: 0 }), [100, 0]],
])('charts "%s", which no item shows', (name, crawl, expected) => {
  const { figure, label, values } = judged(crawl);
  expect([label, values, faultyFieldsFor(figure, '', [])]).toEqual([name, expected, null]);
});

test('a finding that was stored without its figure is charted only where that is plain', () => {
  const stored = (message) => figureOf({ check: 'field', field: 'price', message, remedy: '' });
  expect(stored('price is filled in 0% of 20 items; usually 100%')).toEqual({ of: 'filled' });
  expect(stored('price is words in 100% of 20 items')).toBeNull();
});

test('the nights of a lasting fault keep their figures after four weeks of usual ones', () => {
  const recent = withDataset(scratch({}), (dataset) => {
    const profile = storedProfile(profileOf(PRODUCTS));
    const findings = [{ check: 'field', field: 'title', message: '', remedy: '' }];
    for (const night of range(50))
      recordProfile(dataset, { run: `${night}`, crawl: night }, profile, night < 30 ? [] : findings);
    return recentProfiles(dataset, null);
  });
  expect(recent.map(({ profile }) => profile.items?.count)).toEqual(range(14).map(() => 100));
});

test('samples all of a small file, and a bounded part of a large one from end to end', async () => {
  const lines = (count, size) =>
    range(count)
      .map((id) => `${JSON.stringify({ id, text: 'é'.repeat(size) })}\n`)
      .join('');
  const home = scratch({ small: lines(5000, 50), large: lines(100_000, 50), long: lines(5, 40_000) });
  const ids = async (name) => (await sampleItems(join(home, name))).map(({ id }) => id);
  expect([await ids('small'), await ids('long')]).toEqual([range(5000), range(5)]);
  const large = await ids('large');
  expect([large[0], large.at(-1) > 98_000, large.length < 10_000, new Set(large).size]).toEqual([
    0,
    true,
    true,
    large.length,
  ]);
});

test('lists each URL that a later file lacks once, whatever the length of its line', async () => {
  const line = (id) =>
    JSON.stringify({ link: `https://shop.example/é/${id}`, text: 'é'.repeat(id === 6 ? 90_000 : 20) });
  const home = scratch({
    earlier: [...range(3001).map(line), '{"no":"url"}', line(3), line(3003)].join('\n'),
    later: range(3001)
      .filter((id) => id % 3 > 0)
      .map(line)
      .join('\r\n'),
  });
  const page = (offset, limit) => missingUrls(join(home, 'earlier'), join(home, 'later'), offset, limit);
  const lost = range(1002).map((at) => `https://shop.example/é/${at * 3}`);
  expect(await page(0, 2000)).toEqual({ total: 1002, urls: lost });
  expect([(await page(2, 2)).urls, (await page(1002, 10)).urls]).toEqual([lost.slice(2, 4), []]);
});
