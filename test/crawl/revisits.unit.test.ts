import { expect, test } from 'vitest';
import { isDue, isDueBy } from '../../src/crawl/revisit/due.js';
import { RevisitRules } from '../../src/crawl/revisit/revisit-rules.js';
import { isTrusted } from '../../src/dataset/record/copies.js';
import { fingerprintOf, hasChanged, isCopy } from '../../src/dataset/record/fingerprint.js';
import { DAY_MS, HOUR_MS } from '../../src/model/units.js';
import { quiet } from '../../src/publish/checks/quiet.js';
import { checkDefinition } from '../../src/spiders/check-definition.js';
import { prose } from './news-site.js';

const NOW = Date.parse('2026-03-04T02:00:00Z');
const ago = (days) => NOW - days * DAY_MS;
const record = (more) => ({
  ...{
    bornAt: ago(90),
    checkedAt: ago(1),
    listedAt: null,
    idleReads: 0,
    failedReads: 0,
    missingSince: null,
    goneAt: null,
  },
  ...{ listedNow: null, isLinked: 0, isInHeldCrawl: 0, ...more },
});

test.each([
  ['an old item that was first read last night', {}, false],
  ['a young item', { bornAt: ago(2) }, true],
  ['a date that is seen for the first time, from before the last read', { listedNow: ago(5) }, false],
  ['a date from after the last read', { listedNow: ago(0.5) }, true],
  ['a date that has moved on', { listedAt: ago(9), listedNow: ago(5) }, true],
  ['a date in the future that stands still', { listedAt: ago(-9), listedNow: ago(-9) }, false],
  ['a date that moves every night for nothing', { listedNow: NOW, idleReads: 3 }, false],
  ['the same, after its wait', { listedNow: NOW, idleReads: 9, checkedAt: ago(30) }, true],
  ['a read that failed', { failedReads: 1 }, true],
  ['reads that keep failing', { failedReads: 4 }, false],
  ['a gone page that is still linked', { goneAt: ago(5), isLinked: 1 }, true],
  ['a gone page that is not', { goneAt: ago(5) }, false],
])('%s', (_, facts, due) => {
  expect(isDue(record(facts), 3 * DAY_MS, NOW)).toBe(due);
});

test("the preset reads again only the newest hundred of a manual's undated pages", () => {
  const manual = Array.from({ length: 1100 }, (_, id) => record({ id, datedAt: null, bornAt: ago(2) }));
  const others = [
    record({ id: 2000, datedAt: null, bornAt: ago(1) }),
    record({ id: 2001, datedAt: ago(2.5), bornAt: ago(2.5) }),
    record({ id: 2002, datedAt: null, bornAt: ago(2), listedNow: ago(0.5) }),
  ];
  const due = (definition) => [...new RevisitRules(definition).dueAmong([...manual, ...others], NOW)];
  expect(due({ preset: 'articles', revisit: '3d' })).toEqual([
    2001,
    2002,
    2000,
    ...manual.slice(0, 99).map(({ id }) => id),
  ]);
  expect(due({ preset: 'articles', revisit: '7d' })).toHaveLength(1103);
  expect(due({ revisit: '3d' })).toHaveLength(1103);
});

test('the preset asks for at most twenty old articles that nothing links to, and each gets its turn', () => {
  const many = (count, more, first = 0) =>
    Array.from({ length: count }, (_, at) => record({ id: first + at, ...more }));
  const due = (pages, crawl = 0, definition: object = { preset: 'articles', revisit: '3d' }) => [
    ...new RevisitRules(definition).dueAmong(pages, NOW, crawl),
  ];
  const [overdue, dropped] = [many(50, { checkedAt: ago(31) }), many(2, { isDropped: 1 }, 100)];
  expect(due([...overdue, ...dropped])).toEqual([100, 101, ...overdue.slice(0, 18).map(({ id }) => id)]);
  expect(new Set([7, 8, 9].flatMap((crawl) => due(overdue, crawl))).size).toBe(50);
  expect(due(many(21, { isDropped: 1 }))).toEqual([]);
  expect(due([{}, { checkedAt: ago(31), isLinked: 1 }, { isDropped: 1, goneAt: ago(1) }].map(record))).toEqual([]);
  expect(due(dropped, 0, { revisit: '3d' })).toEqual([]);
  expect(due(dropped, 0, { preset: 'articles', revisit: 0 })).toEqual([]);
});

test('a cron schedule is due once a slot has passed since the last read', () => {
  const schedule = { cron: '0 0 * * *', timezone: 'UTC' };
  expect([1, 3].map((hours) => isDueBy(schedule, record({ checkedAt: NOW - hours * HOUR_MS }), NOW))).toEqual([
    false,
    true,
  ]);
});

const article = (more = {}) =>
  fingerprintOf([{ title: 'Bridge', content: `${prose('a')}\n12 views`, published_date: '2026-03-01', ...more }]);

test.each([
  [
    { content: `${prose('a')} \n\n1,204 views`, modified_date: '2026-03-04', tags: ['hot'], scraped_at: 'now' },
    false,
    false,
  ],
  [{ content: `${prose('a').replace('agreed', 'refused')}\n12 views` }, true, true],
  [{ title: 'Tunnel' }, true, true],
  [{ price: 3 }, true, true],
  [{ title: 'Bridge | The Herald', author: 'The desk' }, true, false],
])('what counts as a change, and as one after an upgrade: %#', (fields, isChange, afterUpgrade) => {
  expect([true, false].map((same) => hasChanged(article(), article(fields), same))).toEqual([isChange, afterUpgrade]);
});

test('a copy has the same title, date and added fields, and nearly the same text', () => {
  const others = [{ title: 'Tunnel' }, { published_date: '2026-03-02' }, { price: 3 }, { content: prose('b') }];
  expect(isCopy(article(), article({ content: `Print. ${prose('a')}` }))).toBe(true);
  expect(others.filter((fields) => isCopy(article(), article(fields)))).toEqual([]);
});

test('a canonical is distrusted when different pages share it, even if they all show one wall', () => {
  const members = (paths, fields = (_path) => ({})) =>
    paths.map((path) => ({ ...article(fields(path)), identity: `https://a.example${path}` }));
  const copies = ['/amp/bridge', '/bridge/print', '/uk/bridge', '/bridge?from=home'];
  expect(isTrusted('https://a.example/bridge', members(copies))).toBe(true);
  expect(
    isTrusted(
      'https://a.example/bridge',
      members(copies, (title) => ({ title })),
    ),
  ).toBe(false);
  expect(isTrusted('https://a.example/consent', members(copies))).toBe(false);
});

test('corrections do not hide that a spider finds nothing new', () => {
  const profile = (items, again) => ({ counts: { items }, repeats: { items: again, copies: 0 }, definitionHash: 'h' });
  const past = (count, one) => Array(count).fill({ profile: one, findings: [], accepted: false });
  const history = [...past(2, profile(1, 1)), ...past(10, profile(4, 0))];
  expect(quiet({ crawl: profile(2, 2), incremental: true, history })).toMatchObject([{ check: 'quiet' }]);
  expect(quiet({ crawl: profile(2, 1), incremental: true, history })).toEqual([]);
});

test.each([
  [{ revisit: 3 }, /revisit.*needs a unit/],
  [{ revisit: 'soon' }, /revisit.*not a duration/],
  [{ sections: [{ extract: 'auto', schedule: 'often' }] }, /sections\[0\]\.schedule.*not a schedule/],
])('%j is refused', (keys, message) => {
  expect(checkDefinition({ name: 's', start_urls: ['https://a.example/'], ...keys }, 's.json').facts.invalid).toMatch(
    message,
  );
});
