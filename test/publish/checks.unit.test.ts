import { describe, expect, test } from 'vitest';
import { chance } from '../../bench/checks/chance.js';
import { healthyNights } from '../../bench/checks/healthy-nights.js';
import { runChecks } from '../../src/publish/checks/run-checks.js';
import { warningOf } from '../../src/publish/checks/wording.js';
import { ItemsProfiler } from '../../src/publish/profile/items-profiler.js';
import { storedProfile } from '../../src/publish/profile/stored-profile.js';

const products = [];

/** Kept, since making up its words takes longer than profiling them. */
function product(id) {
  products[id] ??= JSON.stringify(newProduct(id));
  return JSON.parse(products[id]);
}

function newProduct(id) {
  const random = chance(id);
  return {
    url: `https://shop.example/${id}`,
    title: random.words(6),
    price: 10 + id * 1.25,
    text: random.words(random.between(80, 160)),
    image: `https://shop.example/image/${id}.jpg`,
    inStock: id % 4 > 0,
    offers: [{ seller: random.words(2), days: id % 5 }],
    scraped_at: new Date(id * 1000).toISOString(),
  };
}

/** A spider whose every night goes through the profiler and the checks. */
function spider({ incremental = false, limits = {} } = {}) {
  const history = [];
  let made = 0;
  function night(count, change = (item) => item, { pages: lost = {}, ...rest } = {}) {
    const profiler = new ItemsProfiler();
    for (let index = 0; index < count; index++)
      profiler.add(JSON.parse(JSON.stringify(change(product(incremental ? made++ : index), index))));
    const [refused, failed, missing, junk, blank] = ['refused', 'failed', 'missing', 'junk', 'blank'].map((kind) => ({
      count: lost[kind] ?? 0,
      url: 'https://shop.example/lost',
    }));
    const counts = { items: count, succeeded: count + 1, refused: refused.count, failed: failed.count + missing.count };
    const crawl = {
      counts: { ...counts, incremental: incremental && history.length > 0 },
      definitionHash: 'same',
      items: profiler.profile,
      pages: { read: count + 1, withItems: count, known: null, refused, failed, missing, junk, blank },
      ...rest,
    };
    const findings = runChecks({ crawl, incremental, limits, history });
    history.unshift({ profile: storedProfile(crawl), findings, accepted: false });
    return findings;
  }
  const nights = (counts, ...rest) => counts.map((count) => names(night(count, ...rest)).join());
  const accept = () => Object.assign(history[0], { accepted: true });
  return { night, nights, accept, history };
}

const names = (findings) => findings.map(({ check, field }) => (field ? `field:${field}` : check));
const set = (name, value) => (item, index) => ({ ...item, [name]: value(item[name], index) });
const noPrice = set('price', () => null);
const times = (count, value) => Array(count).fill(value);

function established(options) {
  const made = spider(options);
  expect(made.nights(options?.incremental ? [40, 6, 6, 6, 6] : times(5, 60))).toEqual(times(5, ''));
  return made;
}

describe('a complete crawl', () => {
  test.each([
    ['empties', 'price', () => null, /filled in 0% of 60 items; usually 100% \(such as https:/],
    ['is blank in a third', 'title', (title, at) => (at % 3 ? title : ' '), /filled in 67%/],
    ['is left out', 'title', () => undefined, /filled in 0%/],
    ['is an empty list', 'offers', () => [], /filled in 0%/],
    ['turns to words', 'price', () => 'Call us', /is words in 100%.*usually a number/],
    ['turns to text', 'price', String, /is a figure in text/],
    ['holds placeholders', 'title', (title, at) => (at % 4 ? title : 'N/A'), /is a placeholder in 25%/],
    ['loses its site', 'image', (url) => new URL(url).pathname, /without its site/],
    ['gains markup', 'title', (title) => `<b>${title}</b>`, /is markup/],
    ['turns constant', 'price', () => 0, /is "0" in 100% of 60 items/],
    ['has a handful of values', 'title', (_, at) => product(at % 10).title, /repeats an earlier value in 83%/],
    ['is cut short', 'text', (text) => text.slice(0, 100), /is under 1\d0 characters long in 100%/],
  ])('is held when a field %s', (_name, name, value, message) => {
    const findings = established().night(60, set(name, value));
    expect(findings).toMatchObject([
      { check: 'field', field: name, holds: true, message: expect.stringMatching(message) },
    ]);
  });

  test('is held when a field inside a list empties', () => {
    const findings = established().night(
      60,
      set('offers', ([offer]) => [{ ...offer, seller: null }]),
    );
    expect(findings).toMatchObject([{ field: 'offers[].seller', holds: true }]);
  });

  test.each([
    ['inStock', () => false],
    ['price', (price) => price * 100],
  ])('is only warned of when %s changes in a way that may be true', (name, value) => {
    expect(established().night(60, set(name, value))).toMatchObject([{ field: name, holds: false }]);
  });

  test.each(['Müller', 'it’s', 'Привет', '日本語のテキスト', 'Ελλάδα'])(
    'is held when %s is decoded wrongly',
    (word) => {
      const { night } = established();
      expect(
        night(
          60,
          set('text', (text) => `${word} ${text}`),
        ),
      ).toEqual([]);
      const misread = new TextDecoder('windows-1252').decode(Buffer.from(word));
      expect(
        night(
          60,
          set('text', (text) => `${misread} ${text}`),
        ),
      ).toMatchObject([{ check: 'garbled', holds: true }]);
    },
  );

  test('is held when its items come twice', () => {
    const findings = established().night(120, (item, at) => ({ ...product(at % 60), url: item.url }));
    expect(findings[0]).toMatchObject({
      check: 'repeated',
      holds: true,
      message: expect.stringContaining('50% of 120'),
    });
  });

  test('is warned of walls and garbled text on a first crawl too', () => {
    const wall = ({ url }) => ({ url, title: 'Before you continue to the site' });
    expect(spider().night(8, wall)).toMatchObject([{ check: 'repeated', holds: false }]);
    expect(
      spider().night(
        8,
        set('title', (title) => `Ã© ${title}`),
      ),
    ).toMatchObject([{ check: 'garbled', holds: false }]);
  });

  test('is published with a warning when many more pages fail than usual', () => {
    const findings = established().night(60, undefined, { pages: { failed: 20 } });
    expect(findings).toMatchObject([
      { check: 'failed-pages', message: expect.stringMatching(/^20 of 81 pages.*usually 0%/) },
    ]);
    expect(findings[0].holds).toBeFalsy();
  });

  test.each([
    ['junk', 'repeated'],
    ['refused', 'failed-pages'],
  ])('is warned when a third of a small site is %s, however short its history', (loss, check) => {
    const { nights } = spider();
    nights([12]);
    expect(nights([8, 8], undefined, { pages: { [loss]: 4 } })).toEqual([check, check]);
  });

  test('may swing as it always has, and not much more', () => {
    const { nights } = spider();
    expect(nights([100, 92, 104, 94, 103, 93, 105, 95, 82])).toEqual(times(9, ''));
    expect(nights([55])).toEqual(['lost-items']);
  });

  test('does not swing by growing', () => {
    expect(spider().nights([50, 60, 70, 80, 90, 90, 90, 90, 75]).at(-1)).toBe('lost-items');
  });

  test('is held when it has dwindled too slowly for one night to show it', () => {
    const counts = [...times(14, 200), ...Array.from({ length: 8 }, (_, at) => Math.round(200 * 0.93 ** (at + 1)))];
    expect(spider().nights(counts).slice(-4)).toEqual(['', 'lost-items', 'lost-items', 'lost-items']);
  });

  test('needs a weekend accepted only once', () => {
    const { nights, accept } = spider();
    expect(nights([...times(5, 100), 60]).at(-1)).toBe('lost-items');
    accept();
    expect(nights([60, ...times(5, 100), 58, 61, 100, 20])).toEqual([...times(9, ''), 'lost-items']);
  });
});

describe('a breakage', () => {
  test('never becomes normal by lasting, and goes when it is mended', () => {
    const { nights } = established();
    expect(nights(times(40, 60), noPrice)).toEqual(times(40, 'field:price'));
    expect(nights([60])).toEqual(['']);
  });

  test('is normal once it is accepted, and the other fields are still watched', () => {
    const { nights, accept } = established();
    nights([60], noPrice);
    accept();
    expect(nights([60], noPrice)).toEqual(['']);
    expect(nights([60], (item) => ({ ...noPrice(item), text: null }))).toEqual(['field:text']);
  });

  test('that has been there from the first crawl hides no other', () => {
    const { nights } = spider();
    expect(nights([60, 60, 30], undefined, { pages: { refused: 30 } })).toEqual([
      'failed-pages',
      'failed-pages',
      'failed-pages,lost-items',
    ]);
  });

  test.each([
    ['added to the definition', 1, 'edited'],
    ["mended in a command's code", 5, 'same'],
  ])('is named in a field that was lately %s', (_how, since, definitionHash) => {
    const { nights } = spider();
    nights(times(12, 60), noPrice);
    expect(nights(times(since, 60), undefined, { definitionHash })).toEqual(times(since, ''));
    expect(nights([60, 60], noPrice, { definitionHash })).toEqual(times(2, 'field:price'));
  });

  test('is not seen in a field that comes for a short sale and goes', () => {
    const { nights } = established();
    const onSale = set('discount', (_, at) => at + 1);
    expect([...nights([60, 60, 60], onSale), ...nights([60])]).toEqual(times(4, ''));
  });

  test.each([1, 2])('is named on its first night in a spider that watches %i pages', (count) => {
    const { nights } = spider();
    nights(times(4, count));
    expect([...nights(times(4, count), noPrice), ...nights([count])]).toEqual([...times(4, 'field:price'), '']);
  });

  test('is named when most items of a first crawl are empty, until it is accepted', () => {
    const { night, nights, accept } = spider();
    const emptied = ({ url, title }, at) => ({ url, title: at < 2 ? title : null, offers: [] });
    expect(night(20, emptied)[0].message).toMatch(/^every field is empty in 18 of 20 items \(such as https:/);
    expect(nights([20], emptied)).toEqual(['field']);
    accept();
    expect(nights([20], emptied)).toEqual(['']);
    expect(spider().night(20, ({ url }) => ({ url }))).toEqual([]);
  });

  test('is told with the next step', () => {
    const [finding] = established().night(60, undefined, { pages: { refused: 30 } });
    expect(warningOf(finding, { project: 'p', spider: 's' }).message).toMatch(
      /; see crawlctl inspect p s --status errors, or take it as normal with crawlctl accept p s$/,
    );
  });
});

describe('an incremental spider', () => {
  test('is warned of one broken field, and held for most of them', () => {
    expect(established({ incremental: true }).night(6, noPrice)).toMatchObject([{ field: 'price', holds: false }]);
    const findings = established({ incremental: true }).night(6, ({ url, title }) => ({ url, title }));
    expect(findings.filter(({ holds }) => holds).length).toBeGreaterThan(2);
  });

  test('stays warned through a night that shows nothing', () => {
    const { nights } = established({ incremental: true });
    expect([...nights([6, 0], noPrice), ...nights([6])]).toEqual(['field:price', 'field:price', '']);
  });

  test('is warned when its new pages are refused, and not of its old dead links', () => {
    const { nights } = spider({ incremental: true });
    expect(nights([40, 3, 0, 3, 3], undefined, { pages: { missing: 12 } })).toEqual(times(5, ''));
    expect(nights([0], undefined, { pages: { missing: 12, refused: 2 } })).toEqual(['failed-pages']);
  });

  test.each([
    ['a daily site', [40, 1, 1, 1, 1], 3],
    ['a site that rests at weekends', [40, 5, 5, 5, 0, 0, 5, 5], 6],
    ['a site that posts every other day', [40, 0, 1, 0, 1, 0, 1], 4],
    ['a site that has posted nothing since the first crawl', [40], 45],
  ])('is quiet when %s has been silent for long enough', (_name, counts, silence) => {
    const { nights } = spider({ incremental: true });
    expect(nights(counts)).toEqual(times(counts.length, ''));
    expect(nights(times(silence + 20, 0))).toEqual([...times(silence - 1, ''), ...times(21, 'quiet')]);
  });

  test('is warned when its times turn constant, and not when a night of articles shares a day', () => {
    const dated = (date) => set('date', (_, at) => date(at));
    const timed = spider({ incremental: true });
    timed.nights(
      [40, 6, 6, 6],
      dated((at) => new Date(1.7e12 + at * 6e4).toISOString()),
    );
    expect(
      timed.nights(
        [6, 3],
        dated(() => '1970-01-01T00:00:00.000Z'),
      ),
    ).toEqual(times(2, 'field:date'));
    const daily = spider({ incremental: true });
    daily.nights(
      [28],
      dated((at) => `2025-01-${String(at + 1).padStart(2, '0')}`),
    );
    expect(
      daily.nights(
        [1, 6, 6, 6, 9],
        dated(() => '2025-02-01'),
      ),
    ).toEqual(times(5, ''));
  });

  test('is warned when a start page leads nowhere', () => {
    const { nights } = spider({ incremental: true });
    const starts = (toItems) => ({ starts: { 'https://shop.example/': { all: toItems + 3, toItems } } });
    expect(nights([40, 0], undefined, starts(20))).toEqual(['', '']);
    expect(nights([0], undefined, starts(0))).toEqual(['no-links']);
  });
});

test.each([
  [{ ignore: ['field'] }, 60, ''],
  [{ ignore: ['field:price'] }, 60, ''],
  [{ ignore: ['field:title'] }, 60, 'field:price'],
  [{ minItems: 60, ignore: ['field'] }, 59, 'lost-items'],
  [{ minItems: 0 }, 0, ''],
])('with %j, %i items without a price give "%s"', (limits, count, said) => {
  expect(established({ limits }).nights([count], noPrice)).toEqual([said]);
});

test('a required field holds even a first crawl that lacks it once', () => {
  const findings = spider({ limits: { requiredFields: ['price'] } }).night(
    60,
    set('price', (price, at) => (at ? price : null)),
  );
  expect(findings).toMatchObject([{ field: 'price', holds: true, message: expect.stringContaining('1 of 60') }]);
});

test.each([false, true])('the first night after an upgrade raises nothing (incremental: %s)', (incremental) => {
  const { nights, history } = spider({ incremental });
  const old = (items) => ({
    profile: { counts: { items, succeeded: items + 1, refused: 0, failed: 30, incremental } },
    findings: [],
  });
  history.push(...(incremental ? [0, 0, 0, 0, 9, 9, 9, 60] : [60, 60]).map(old));
  expect(nights([incremental ? 0 : 60], noPrice, { pages: { missing: 20, failed: 10 } })).toEqual(['']);
});

test.each([
  [51, 9, ''],
  [20, 40, 'repeated,lost-items'],
])('after an upgrade, %i items and %i junk pages in place of 60 items give "%s"', (count, junk, said) => {
  const { nights, history } = spider();
  const counts = { items: 60, succeeded: 61, refused: 0, failed: 0, incremental: false };
  history.push(...times(3, { profile: { counts }, findings: [] }));
  expect(nights([count, count], undefined, { pages: { junk } })).toEqual([said, said]);
});

test('a stored profile holds no text of the site', () => {
  const { night, history } = spider();
  night(60);
  expect(JSON.stringify(history[0].profile)).not.toMatch(/shop\.example|ba|mel/);
});

test('ordinary life raises next to nothing', () => {
  const seeds = Array.from({ length: 16 }, (_, at) => 9000 + at);
  const nights = [...healthyNights({ ItemsProfiler, runChecks, storedProfile }, { seeds, nights: 14, largest: 100 })];
  expect(nights.filter(({ findings }) => findings.length > 0).length).toBeLessThanOrEqual(nights.length * 0.005);
});
