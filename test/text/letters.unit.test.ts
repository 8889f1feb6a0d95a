import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lettersAndDigits, singleSpaced } from '../../src/text/letters.js';

const texts = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'aZ9é٣語\u0301 \n\t\u00a0.’') }),
);

test('letters and digits are those of Unicode, in a text of any length', () => {
  const check = (text: string) => {
    expect(lettersAndDigits(text)).toBe(text.replace(/[^\p{L}\p{N}]/gu, ''));
  };
  fc.assert(fc.property(texts, check));
  check('Größe: 語 12. '.repeat(10_000));
  check('𝒜 and 🙂');
});

test('each run of white space becomes one space', () => {
  for (const text of fc.sample(texts, 500)) expect(singleSpaced(text)).toBe(text.replace(/\s+/g, ' '));
});
