import { expect, test } from 'vitest';
import { pageEncoding } from '../../src/extract/page-encoding.js';
import { encodingNamed } from '../../src/text/encoding-name.js';

const LATE = `<script>if (a<b) x = "${'x'.repeat(58_000)}"</script>`;

test.each([
  ['a late declaration', `${LATE}<meta charset="koi8-r">é`, undefined, 'koi8-r'],
  ['a late http-equiv', `${LATE}<META http-equiv=Content-Type content="text/html; charset=gbk">é`, 'big5', 'gbk'],
  ['one in a comment', `${LATE}<!-- <meta charset="koi8-r"> --><meta charset=gbk>é`, undefined, 'gbk'],
  ['one in a script', `${LATE}<script>'<meta charset="koi8-r">'</script>é`, 'big5', 'big5'],
  ['an early one', '<meta charset="koi8-r">é', 'big5', 'koi8-r'],
  ['an old one over UTF-8', `<meta charset=gb2312>${'Ã©'.repeat(20)}`, undefined, 'utf-8'],
  ['none', '<p>é', 'latin-1', 'windows-1252'],
  ['none, in ASCII', '<p>e', 'iso-2022-jp', 'iso-2022-jp'],
  ['none, in UTF-8', '<p>Ã©', 'big5', 'utf-8'],
  ['none', '<p>é', undefined, 'utf-8'],
])('a page with %s', (_name, page, fallback, encoding) => {
  expect(pageEncoding(Buffer.from(page, 'latin1'), undefined, fallback).toLowerCase()).toBe(encoding);
});

test('knows a character set by the names that Python gives it', () => {
  const names = ['Latin_1', 'cp1251', 'Shift_JIS', 'cp932', 'euc_kr', 'utf_8', 'iso8859_2', 'klingon'];
  expect(names.map(encodingNamed).join(' ')).toBe(
    'windows-1252 windows-1251 shift_jis shift_jis euc-kr utf-8 iso-8859-2 ',
  );
});
