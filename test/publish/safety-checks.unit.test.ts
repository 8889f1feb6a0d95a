import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { baselineOf } from '../../src/publish/checks/lost-items.js';
import { runChecks } from '../../src/publish/checks/run-checks.js';
import { appendMissingItems, MAX_LINE_BYTES, tidyItems } from '../../src/publish/files/item-lines.js';
import { scratch } from '../support/scratch.js';

test.each([
  ['no crawl', [], null],
  ['one busy day', [300, 100, 101, 99], 100],
  ['one busy day of two', [300, 100], 100],
  ['a slow decline', [80, 90, 100, 110], 80],
  ['growth that has lasted', [200, 200, 200, 200, 9, 9, 9, 9, 9, 9], 200],
])('the baseline after %s', (_name, published, baseline) => {
  expect(baselineOf(published)).toBe(baseline);
});

test.each([
  [{ items: 90 }, 100, {}, []],
  [{ items: 89 }, 100, {}, ['maxLostRecordsPercentage']],
  [{ items: 6 }, 10, {}, []],
  [{ items: 5 }, 10, {}, ['maxLostRecordsPercentage']],
  [{ items: 1 }, null, {}, []],
  [{ items: 1 }, 100, { maxLostRecordsPercentage: 100 }, []],
  [{ items: 995 }, 1000, { maxLostRecordsPercentage: 0 }, ['maxLostRecordsPercentage']],
  [{ items: 9, failed: 500 }, null, {}, []],
  [{ items: 9, failed: 1, refused: 1 }, null, { maxFailedUrls: 2 }, []],
  [{ items: 9, refused: 1 }, 100, { maxFailedUrls: 0 }, ['maxLostRecordsPercentage', 'maxFailedUrls']],
])('%j against %j with %j breaches %j', (counts, baseline, checks, breached) => {
  const history = baseline === null ? [] : [{ profile: { counts: { items: baseline } }, findings: [] }];
  const crawl = { counts: { failed: 0, refused: 0, ...counts } };
  const findings = runChecks({ crawl, history, limits: checks, incremental: false });
  expect(findings.map(({ breach }) => breach.check).sort()).toEqual(breached.sort());
});

test('a limit that nobody has set is not told as a setting', () => {
  const history = [{ profile: { counts: { items: 100 } }, findings: [] }];
  const crawl = { counts: { failed: 0, refused: 0, items: 50 } };
  expect(runChecks({ crawl, history, limits: {}, incremental: false })[0].message).toBe(
    'items fell 50%, from 100 to 50 (the limit is 10%, which maxLostRecordsPercentage can change)',
  );
});

async function copied(content) {
  const folder = scratch({ source: content });
  const count = await tidyItems(folder, join(folder, 'source'));
  return { count, text: readFileSync(join(folder, 'source'), 'utf8') };
}

test('a BOM, CRLF, blank lines and a missing last line break give the same file as clean lines', async () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('é\u2028'.repeat(20_000)));
  const breaks = fc.constantFrom('\n', '\r\n', '\n\n', ' \r\n\r\n');
  const property = fc.asyncProperty(
    fc.array(text, { maxLength: 5 }),
    breaks,
    fc.boolean(),
    async (texts, eol, ends) => {
      const lines = texts.map((title) => JSON.stringify({ title }));
      const clean = lines.map((line) => `${line}\n`).join('');
      expect(await copied(`\uFEFF${lines.join(eol)}${ends ? eol : ''}`)).toEqual({ count: lines.length, text: clean });
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 30 });
});

test('numbers are copied as they were written', async () => {
  expect((await copied('{"id": 12345678901234567890, "price": 1.50}')).text).toBe(
    '{"id": 12345678901234567890, "price": 1.50}\n',
  );
});

test.each([
  [':2 is cut short', () => '{"a":1}\n{"a":'],
  [':1 begins a JSON array', () => '[\n{"a":1}\n]'],
  [':3 is not a JSON object', () => '{"a":1}\n\n7\n'],
  [':1 is not a JSON object', () => '{"a":None}\n'],
  [':1 is not UTF-8', () => Buffer.from('{"a":"é"}\n', 'latin1')],
  [':1 is over 64 MB long', () => Buffer.alloc(MAX_LINE_BYTES + 1, 'x')],
])('output is refused where line %s', async (message, content) => {
  await expect(copied(content())).rejects.toThrow(message);
});

test('only whole items that are missing are appended, whenever they were scraped', async () => {
  const folder = scratch({ old: '{"a":1,"scraped_at":"x"}\n{"a":2}\n{"a":', new: '{"a":1,"scraped_at":"y"}\n' });
  const append = () => appendMissingItems(join(folder, 'old'), join(folder, 'new'));
  expect([await append(), await append()]).toEqual([1, 0]);
  expect(readFileSync(join(folder, 'new'), 'utf8')).toBe('{"a":1,"scraped_at":"y"}\n{"a":2}\n');
});
