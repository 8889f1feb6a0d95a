import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseApiRoute, parseLanguages, parsePolicy, parseTags } from '../../../src/app/batches/page-options.js';
import { readUrlList } from '../../../src/app/batches/url-list.js';
import { apiKeyFor } from '../../../src/crawl/batch/rag-server.js';

const read = (text: string, file?: string) => [...readUrlList(text, file)].map((line) => line.url ?? line.line);
const PAGE = 'https://a.example/b_(c)?d=1,2';

test.each([
  ...['@', '  @\t', '- @', '* [ ] @', '12. @', '> - @', '<@>', '`@`', '"@"', "'@',", '@,,', '@;', '**@**', '@#part'],
  ...[
    '[A title](@)',
    '- [a [b] #1](@ "hint") - a note',
    '[https://shown.example](<@>)',
    '![](https://i.example/) [x](@)',
  ],
  ...['@ # was https://old.example', '@ - a note', '@\tA title', 'A title: @', 'See (@)', '| A | @ |', '\u200b@\u00a0'],
])('reads the URL in %j', (line) => {
  expect(read(line.replace('@', PAGE))).toEqual([PAGE]);
});

test('passes over comments, headings, rules and empty rows, and numbers lines whatever ends them', () => {
  expect(read('# https://no.example\r\n## Docs\r\n\r\n---\n```\n,,\rnonsense\nWWW.A.example/x')).toEqual([
    7,
    'https://www.a.example/x',
  ]);
});

test.each([
  'a.example/page',
  'ftp://a.example/',
  'https://',
  'https://a.example/my file.html',
  '[x](docs/a.md)',
  'http://[x',
])('reports %j rather than guess', (line) => expect(read(`\n${line}`)).toEqual([2]));

test.each([
  'url,title,image\n"@",A page,https://i.example/\nhttps://b.example/,Next,',
  'sep=;\r\nMy links;\r\n;\r\nTitle;Web address\r\n"Two\r\nlines";@\r\n;\r\nB;https://b.example/\r\n',
  'Name\tURL\nhttps://i.example/\t@\nB\thttps://b.example/',
  'URL\n@\nhttps://b.example/',
  '"@",A page\nhttps://b.example/,,',
  '| url | note |\n| --- | --- |\n| @ | a |\n\n- https://b.example/',
])("reads a sheet's column of URLs, and no other: %j", (sheet) => {
  const urls = read(sheet.replace('@', PAGE), sheet.startsWith('|') ? 'a.md' : 'a.csv');
  expect(urls.slice(sheet.startsWith('|') ? 1 : 0)).toEqual([PAGE, 'https://b.example/']);
});

test('reports a row of a sheet where it cannot tell the end of the URL', () => {
  expect(read('https://a.example/one,Title', 'a.csv')).toEqual([1]);
  expect(read(`url,title\n${PAGE},A\n,B\nhttps://b.example/,C`)).toEqual([2, 3, 'https://b.example/']);
});

test('any text gives web URLs or problems', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('https://', 'www.', '[', '](', ')', ' #', '\n', '- ', 'a.example'),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const urls = [...readUrlList(pieces.join(''))].filter(({ problem }) => !problem);
      expect(urls.filter(({ url }) => !/^https?:\/\/\S+$/.test(url))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('reads options as people type them', () => {
  expect(['30', '30d', '30_days', '30 Days'].map((typed) => parsePolicy(typed, 'p'))).toEqual(Array(4).fill('30_days'));
  expect(parsePolicy('Session-Only', 'p')).toBe('session_only');
  for (const typed of ['0', '-3', '12h', 'forever']) expect(() => parsePolicy(typed, '--policy')).toThrow(/^--policy/);
  expect(parseTags(' Docs,,docs, machine  learning', 't')).toEqual(['docs', 'machine learning']);
  expect(parseLanguages('EN_us, deu', 'l')).toEqual(['en', 'de']);
  for (const typed of ['english', 'xx']) expect(() => parseLanguages(typed, '--language')).toThrow(/language code/);
  for (const end of ['', '/', '/api/v1', '/api/v1/crawl/store']) {
    expect(parseApiRoute(`http://a.example/rag${end}`, 'a')).toBe('http://a.example/rag/api/v1/crawl/store');
  }
});

test("chooses among several keys by the server's address", () => {
  const env = { LOCAL_API_KEY: 'local', REMOTE_API_KEY: 'remote', RAG_API_KEY: 'rag' };
  expect([apiKeyFor('http://localhost:1/', env), apiKeyFor('https://a.example/', env)]).toEqual(['local', 'remote']);
  expect(apiKeyFor('http://localhost:1/', { LOCAL_API_KEY: '', RAG_API_KEY: 'rag' })).toBe('rag');
});
