import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linkTo, parseAddress } from '../../src/dashboard/address.js';

test('any name and any search survive a link', () => {
  const text = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: 'grapheme', minLength: 1 }));
  const property = fc.property(fc.array(text), text, (path, q) => {
    expect(parseAddress(new URL(linkTo(path, { q }), 'http://localhost').hash)).toEqual({ path, query: { q } });
  });
  fc.assert(property, { seed: 1 });
});

test('a link that was typed without escapes is read as it stands', () => {
  expect(parseAddress('#/spiders/p/100%/?url=/a?b')).toEqual({
    path: ['spiders', 'p', '100%'],
    query: { url: '/a?b' },
  });
});
