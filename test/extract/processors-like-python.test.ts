import { expect } from 'vitest';
import { compileProcessors } from '../../src/extract/fields/processors.js';
import { testWith } from '../support/programs.js';
import { differences, scrapyAnswers } from './scrapy-oracle.js';

const apply = async (processor, value) => (await compileProcessors([processor]))(value);

const FORMATTED = [
  ['2026-03-04', '%Y-%m-%d'],
  ['2026-3-4', '%Y-%m-%d'],
  ['2026-02-31', '%Y-%m-%d'],
  ['2026-03-04 extra', '%Y-%m-%d'],
  ['20260304', '%Y%m%d'],
  ['4 MARCH   2026', '%d %B %Y'],
  ['Mar 4, 26', '%b %d, %y'],
  ['04.03.69', '%d.%m.%y'],
  ['04x03x69', '%d.%m.%y'],
  ['Wed, 04 Mar 2026 10:20:30 -0530', '%a, %d %b %Y %H:%M:%S %z'],
  ['2026-03-04T10:20:30.25Z', '%Y-%m-%dT%H:%M:%S.%f%z'],
  ['2026-03-04 10:20 UTC', '%Y-%m-%d %H:%M %Z'],
  ['12:05 am', '%I:%M %p'],
  ['Monday 1:05 PM', '%A %I:%M %p'],
  ['24:00', '%H:%M'],
  ['2024 366', '%Y %j'],
  ['2026 09 3', '%Y %W %w'],
  ['2023 09 0', '%Y %U %w'],
  ['2026 00 5', '%Y %U %w'],
  ['2026 01 1', '%G %V %u'],
  ['Wed Mar  4 10:20:30 2026', '%c'],
  ['03/04/26 10:20:30', '%x %X'],
  ['2026年3月4日 (5%)', '%Y年%m月%d日 (5%%)'],
  ['2026', '%Q'],
];
const NUMBERS = [
  '12',
  ' -12\u00a0',
  '+7',
  '007',
  '12.5',
  '.5',
  '5.',
  '1e3',
  '1_000',
  '1__0',
  '1,000',
  '0x10',
  '١٢',
  '１２',
  ' ',
  '12 kg',
];
const groups = {
  dates: FORMATTED.map((pair) => ['strptime', ...pair]),
  casts: NUMBERS.flatMap((text) => ['int', 'float'].map((to) => ['cast', text, to])),
};
const answersTo = scrapyAnswers(groups);

testWith('scrapy')("a format means what it means to Python's strptime", async () => {
  const ours = await Promise.all(FORMATTED.map(([text, format]) => apply({ type: 'parse_datetime', format }, text)));
  expect(differences(FORMATTED, ours, answersTo('dates'))).toEqual([]);
});

testWith('scrapy')('numbers are cast as Python casts them', async () => {
  const ours = await Promise.all(groups.casts.map(([, text, to]) => apply({ type: 'cast', to }, text)));
  expect(differences(groups.casts, ours, answersTo('casts'))).toEqual([]);
});
