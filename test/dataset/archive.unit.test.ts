import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Archive } from '../../src/dataset/archive/archive.js';
import { warcName, warcNames } from '../../src/dataset/archive/warc-files.js';
import { DAY_MS } from '../../src/model/units.js';
import { settings } from '../../src/spiders/schema/settings.js';
import { scratch } from '../support/scratch.js';
import { warcRecords } from '../support/warc.js';

const urlOf = (key) => `http://site.example/${key}`;

/** Opens the archive, as each start of a crawler does. */
function using(folder, work, warnings = []) {
  const archive = new Archive(folder, (line) => warnings.push(line));
  const put = (key, text, { status = 200, at = Date.now() } = {}) =>
    archive.put(
      urlOf(key),
      { keys: [key], kind: 'page' },
      { status, headers: { etag: key }, body: Buffer.from(text) },
      at,
    );
  const get = (key) => archive.find(key) && archive.read(archive.find(key)).body.toString();
  try {
    return work({ archive, put, get });
  } finally {
    archive.close();
  }
}

test('another reader finds each body once, and a reference to it for each later answer', async () => {
  const folder = scratch();
  using(folder, ({ put }) => {
    put('a', '東京\r\n\r\n');
    put('a', '東京\r\n\r\n');
    put('a', '', { status: 304 });
    put('moved', '', { status: 301 });
  });
  const [about, ...records] = await warcRecords(folder);
  expect(about.text).toContain('software: parallel-crawl/');
  expect(records.map(({ type, url, status, text }) => [type, url, status, text])).toEqual([
    ['response', urlOf('a'), 200, '東京\r\n\r\n'],
    ['revisit', urlOf('a'), 200, ''],
    ['revisit', urlOf('a'), 304, ''],
    ['response', urlOf('moved'), 301, ''],
  ]);
  expect(records[2].field('WARC-Refers-To')).toBe(records[0].field('WARC-Record-ID'));
});

test('the index is made again from the files, and a record that was cut anywhere is dropped', () => {
  const folder = scratch();
  const large = randomBytes(100_000).toString('hex');
  const sizes = using(folder, ({ put }) =>
    [large, 'last'].map((text, key) => {
      put(`${key}`, text);
      return statSync(join(folder, warcNames(folder)[0])).size;
    }),
  );
  const file = join(folder, warcNames(folder)[0]);
  const whole = readFileSync(file);
  for (const length of [sizes[0] + 1, sizes[0] + 10, sizes[0] + 50, sizes[1] - 8, sizes[1] - 1]) {
    writeFileSync(file, whole.subarray(0, length));
    expect(using(folder, ({ get }) => [get('0'), get('1')])).toEqual([large, undefined]);
    expect(statSync(file).size).toBe(sizes[0]);
  }
  writeFileSync(file, whole);
  rmSync(join(folder, 'index.db'));
  expect(using(folder, ({ get }) => get('1'))).toBe('last');
});

test('a damaged file is named, and left as it is', () => {
  const folder = scratch();
  using(folder, ({ put }) => put('a', 'text'));
  const file = join(folder, warcNames(folder)[0]);
  const bytes = readFileSync(file);
  bytes[bytes.length - 6] ^= 0xff;
  writeFileSync(file, bytes);
  expect(() => using(folder, ({ get }) => get('a'))).toThrow(`${file} is damaged`);
  rmSync(join(folder, 'index.db'));
  const warnings = [];
  expect(using(folder, ({ get }) => get('a'), warnings)).toBeUndefined();
  expect([warnings, readFileSync(file)]).toEqual([[expect.stringContaining('damaged')], bytes]);
});

test('retention drops old pages, but not the body of one that has been met again', async () => {
  const folder = scratch();
  const daysAgo = (days) => Date.now() - days * DAY_MS;
  const night = (days, work) => {
    using(folder, ({ put }) => work((key, text, status) => put(key, text, { status, at: daysAgo(days) })));
    renameSync(join(folder, warcNames(folder).at(-1)), join(folder, warcName(daysAgo(days))));
  };
  night(100, (put) => ['steady', 'once', 'edited'].map((key) => put(key, `${key} 1`)));
  night(10, (put) => [put('steady', '', 304), put('edited', 'edited 2')]);
  const texts = ({ get }) => ['steady', 'once', 'edited'].map(get);

  using(folder, ({ archive }) => archive.expire(daysAgo(90)));
  expect(using(folder, texts)).toEqual(['steady 1', undefined, 'edited 2']);
  rmSync(join(folder, 'index.db'));
  expect(using(folder, texts)).toEqual(['steady 1', undefined, 'edited 2']);
  const responses = (await warcRecords(folder)).filter(({ type }) => type === 'response');
  expect(responses.map(({ text }) => text)).toEqual(['edited 2', 'steady 1']);
});

test('a retention that would empty the archive by a slip is refused', () => {
  const isTaken = (ARCHIVE_KEEP) => settings.safeParse({ ARCHIVE_KEEP }).success;
  expect(['30d', '12 Weeks', '48h', 'Forever'].filter(isTaken)).toHaveLength(4);
  expect([30, '100000', '6m', '2h', '1y'].filter(isTaken)).toEqual([]);
});
