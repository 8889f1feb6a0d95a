import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readNameList } from '../../src/cli/name-list.js';
import { scratch } from '../support/scratch.js';

const read = (file, content) => readNameList(join(scratch({ [file]: content }), file));

test.each([
  ['a.txt', '# name, then why\nbbc # uk, name\n\n  café\n'],
  ['a.txt', Buffer.from('\ufeffbbc\r\ncafé\r\n', 'utf16le')],
  ['a.txt', `"bbc",\r'café'\u200b`],
  ['a.csv', '\ufeffbbc;;\r\n;;\r\ncafé;;\r\n'],
  ['a.CSV', 'Spider name\nbbc\ncafé'],
  ['a.csv', 'sep=;\nSpiders;;\n;;\n#;Name;Kind\n1;bbc;spider\n2;"café";"a;b"\n'],
  ['a.txt', 'name\tspider\nThe BBC\tbbc\nLe Café\tcafé\n'],
])('reads the names in %s: %j', async (file, content) => expect(await read(file, content)).toEqual(['bbc', 'café']));

test('in a plain list no line is a heading, and none is cut up', async () => {
  expect(await read('a.txt', 'spider\nbbc,cnn\n')).toEqual(['spider', 'bbc,cnn']);
});

test.each([
  ['a.txt', Buffer.from('bbc\ncafé\n', 'latin1'), 'not UTF-8 text (see line 2); save it as UTF-8'],
  ['a.xlsx', 'PK', 'is a workbook; save its sheet as CSV'],
  ['a.csv', 'name,\nbbc,,cnn', 'row 2: has more cells than the header'],
  ['a.csv', 'name\n', 'names no spider'],
])('names the fault in %s: %j', (file, content, message) => expect(read(file, content)).rejects.toThrow(message));
