import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputOf, passagesOf, textOf } from '../../../src/dataset/vectors/passages.js';

test('passages hold all the text, fit their size and split no character', () => {
  const piece = fc.constantFrom('word', ' ', '\n', '\n\n', '. ', '雨。', '😀', 'я');
  const run = fc.tuple(piece, fc.integer({ min: 1, max: 700 })).map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(run), (runs) => {
      const page = { title: null, text: runs.join('') };
      const texts = passagesOf(page).map((passage) => textOf(page, passage));
      expect(texts.join('').replace(/\s/g, '')).toBe(page.text.replace(/\s/g, ''));
      expect(texts.filter((text) => text === '' || !text.isWellFormed() || Buffer.byteLength(text) > 1200)).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a passage ends at a paragraph, and is given to the model under the start of the title', () => {
  const [first, second] = ['One. '.repeat(150).trim(), 'Two. '.repeat(150).trim()];
  const page = { title: 'T'.repeat(5000), text: `${first}\r\n\r\n${second}` };
  const title = 'T'.repeat(200);
  expect(passagesOf(page).map((one) => inputOf(page, one))).toEqual([`${title}\n\n${first}`, `${title}\n\n${second}`]);
});
