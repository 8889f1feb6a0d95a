import { expect, test } from 'vitest';
import { TokenMarks } from '../../src/extract/article/token-marks.js';
import { COMMON_MONTHS } from '../../src/extract/dates/common-months.js';
import { monthNumber } from '../../src/extract/dates/month-names.js';
import { parseMarkup } from '../../src/markup/parse-markup.js';

const MANY = Array.from({ length: 20_000 }, (_, number) => number);

test('each token keeps its own marks, among more tokens than are remembered', () => {
  const marks = new TokenMarks(/\s/, (token) => Number(token.slice(1)));
  const read = (text: string) => marks.in(text, text.length);
  for (const _pass of [1, 2]) expect(MANY.map((number) => read(` t${number}\u00a0t0\n`))).toEqual(MANY);
  expect(read('t1  t4')).toBe(5);
  expect(marks.in('t1 t42', 5)).toBe(5);
});

test('each tag keeps its own name, among more names than are remembered', () => {
  const names = [...MANY.map((number) => `Tag${number}`), 'Aa', 'BB', 'L'.repeat(100)];
  const source = `<body>${names.map((name) => `<${name}></${name}>`).join('')}</body>`;
  const read = (isXml: boolean) => parseMarkup(source, isXml).root.tree.nodes.map(({ name }) => name);
  expect(read(false).slice(3)).toEqual(names.map((name) => name.toLowerCase()));
  expect(read(true).slice(2)).toEqual(names);
});

test("the common languages' months are those that Node's locale data gives", () => {
  // Syrian names of two words share their second.
  for (const language of [...COMMON_MONTHS.keys()].filter((one) => one !== 'ar-SY' && one !== 'ar')) {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    const months = Array.from({ length: 12 }, (_, month) => month + 1);
    const names = months.map((month) => format.format(Date.UTC(2001, month - 1, 15)));
    expect(names.map((name) => monthNumber(name, [language]))).toEqual(months);
  }
});
