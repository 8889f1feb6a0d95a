import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPageReader } from '../../src/extract/create-page-reader.js';
import { read, SITE } from './reading.js';

const TEXT = { sections: [{ extract: { text: { css: 'p::text' } } }] };

test('a page nested 100,000 deep keeps its text and links, with a reason', async () => {
  const markup = `${'<div>'.repeat(100_000)}<p>Deep down.</p><a href=/next>next</a>`;
  const { items, links, errors } = await read(TEXT, markup);
  expect([items, links.map(({ url }) => url)]).toEqual([[{ text: 'Deep down.' }], [`${SITE}/next`]]);
  expect(errors).toEqual([expect.stringContaining('nested more than 512 deep')]);
  expect((await read({}, markup)).items[0].content).toContain('Deep down.');
});

test('a page with too many tags is read up to the limit, with a reason', async () => {
  const { items, errors } = await read(TEXT, `<p>first</p>${'<br>'.repeat(600_000)}`);
  expect(items).toEqual([{ text: 'first' }]);
  expect(errors).toEqual([expect.stringContaining('more than 500000 tags')]);
});

test('fields that multiply a page are refused, and its links still followed', async () => {
  const definition = { sections: [{ extract: { all: { css: 'div', get_all: true } } }] };
  const { items, links, errors } = await read(
    definition,
    `<a href=/a></a>${'<div>'.repeat(400)}${'x'.repeat(500_000)}`,
  );
  expect([items.length, links.length]).toEqual([0, 1]);
  expect(errors).toEqual([expect.stringContaining('more than 32000000 characters')]);
});

test('any jumble of markup is read without failing', async () => {
  const reader = await createPageReader({
    name: 'test',
    sections: [{ extract: { title: 'auto', all: { css: 'html' } } }],
  });
  const part = fc.constantFrom(
    ...`<|>|</|/>|<!--|-->|<![CDATA[|<?|="|'|&#x|&| |a|é|\0|<p|<a href|<script>|<title>|</html>|<head>|<body>|<td>`.split(
      '|',
    ),
  );
  fc.assert(
    fc.property(
      fc.array(part, { maxLength: 30, size: 'max' }),
      fc.constantFrom('text/html', 'text/xml'),
      (parts, contentType) => {
        const page = { url: SITE, contentType, body: Buffer.from(parts.join('')) };
        expect(reader.read(page, reader.visitForStartUrl(SITE)).errors.join()).toMatch(
          /^(?:no article text was found)?$/,
        );
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test('links and items do not keep their pages in memory', async () => {
  setFlagsFromString('--expose-gc');
  const heapUsed = () => {
    runInNewContext('gc')();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  };
  const long = 'long-enough-to-be-a-slice';
  const markup = `<p>${long}</p><a href="http://other.test/${long}"></a><a href="/${long}#a"></a>${' '.repeat(1e6)}`;
  const before = heapUsed();
  const readings = [];
  for (let page = 0; page < 60; page++) readings.push(await read(TEXT, markup));
  await expect.poll(() => heapUsed() - before).toBeLessThan(20e6);
  expect(readings.flatMap(({ links }) => links).length).toBe(120);
});

test('a page with too much text is no article, with a reason', async () => {
  const { items, errors } = await read({}, `<p>${'word '.repeat(500_000)}`);
  expect([items, errors]).toEqual([[], [expect.stringContaining('more than 2000000 characters')]]);
});
