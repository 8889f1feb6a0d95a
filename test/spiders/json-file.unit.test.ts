import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editJson } from '../../src/spiders/edit-json.js';
import { parseJson, readJsonText } from '../../src/spiders/json-file.js';
import { valueAt } from '../../src/spiders/problem.js';
import { scratch } from '../support/scratch.js';

const text = '{\r\n "price": "£ <meta charset=koi8-r>"\r\n}\r\n';
const read = (content: string | Buffer) =>
  parseJson(readJsonText(join(scratch({ a: content }), 'a'), 'a.json'), 'a.json');

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${text}`)],
  ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('%s is read', (_, bytes) => expect(read(bytes)).toEqual(JSON.parse(text)));

test.each([
  [Buffer.from(text, 'latin1'), 'not UTF-8 text (see line 2)'],
  ['```json\n{}\n```', 'line 1, column 1: not valid JSON; remove the lines of ```'],
  ['{\n\u00a0 "a": 1 }', 'line 2, column 1: not valid JSON; a no-break space'],
  [' \n', 'is empty'],
  ['{\r\n  "a": 1,\r\n}', 'line 3, column 1: not valid JSON; a key in double quotes'],
  ['{\n  "a": 1\n  "b": 2\n}', 'line 3, column 3: not valid JSON; add the missing comma'],
  ['{ "a": "\\d+" }', 'line 1, column 8: not valid JSON; write each backslash twice'],
  ['{ "a": True }', 'line 1, column 8: not valid JSON; put text in straight double quotes'],
  ['// why\n{}', 'line 1, column 1: not valid JSON; JSON has no comments'],
  ['{ "a": 1,\n"a": 2 }', 'line 2, column 1: "a" is given twice'],
  ['['.repeat(100_000), 'line 1, column 41: nested more than 40'],
])('a broken file is explained (%#)', (content, message) => expect(() => read(content)).toThrow(`a.json: ${message}`));

test('a file past the size limit is refused', () => {
  const path = join(scratch({ a: '{}' }), 'a');
  truncateSync(path, 17 * 2 ** 20);
  expect(() => readJsonText(path, 'a.json')).toThrow('larger than the limit of 16 MB');
});

test('whatever JSON.parse refuses is refused with a place', () => {
  const piece = fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    '"a"',
    ':',
    ',',
    '1',
    '-',
    '.',
    '0',
    ' ',
    '\u00a0',
    '\v',
    '\ufeff',
    '"',
    '\\',
  );
  const property = fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
    let error: unknown;
    try {
      parseJson(pieces.join(''), 'a.json');
    } catch (thrown) {
      error = thrown;
    }
    expect(error).not.toBeInstanceOf(SyntaxError);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('an edit changes its own key and no other, in any layout', () => {
  const whole = { a: [1, 2, 3], b: { c: 1, d: [{ e: 1 }] }, f: null };
  const paths = fc.constantFrom(
    ['a'],
    ['a', 2],
    ['b', 'c'],
    ['b', 'd'],
    ['b', 'd', 0, 'e'],
    ['f'],
    ['f', 'g'],
    ['h', 'i', 'j'],
  );
  const values = fc.constantFrom(undefined, 'x', { y: [1] });
  const property = fc.property(paths, values, fc.constantFrom('', '  ', '\t'), (path, value, indent) => {
    const edited = JSON.parse(editJson(JSON.stringify(whole, null, indent), [{ path, value }]));
    expect(valueAt(edited, path)).toEqual(value);
    expect({ ...edited, [path[0]]: 0 }).toEqual({ ...whole, [path[0]]: 0 });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
