import { expect, test } from 'vitest';
import { compilePattern } from '../../src/text/pattern.js';

test('a compiled pattern can be used again', () => {
  const pattern = compilePattern('a');
  expect([pattern.test('a'), pattern.test('a')]).toEqual([true, true]);
});

test.each([
  ['*.html', /^"\*" has nothing to repeat/],
  ['(a', /"\(" is never closed/],
  ['[a', /"\[" is never closed/],
  ['a\\', /lone backslash/],
  ['(?<n>a)', /\(\?P<name>/],
  ['(?>a)', /atomic groups/],
  ['a++', /possessive/],
  ['(?P<n>a)(?P<n>b)', /^duplicate capture group name$/],
])('%s is refused with its cause', (source, message) => {
  expect(() => compilePattern(source)).toThrow(message);
});
