import { expect, test } from 'vitest';
import { judgeFields } from '../../../src/app/inspect/field-findings.js';
import { FieldTallies } from '../../../src/publish/profile/field-tallies.js';

function profile(count, itemAt) {
  const made = new FieldTallies();
  for (let index = 0; index < count; index++) made.add({ url: `u${index}`, ...itemAt(index) });
  return made;
}
const falls = (now, earlier) => judgeFields(now, earlier).findings.filter(({ kind }) => kind === 'fell');

test('a nested field is measured against its own objects, and 0 and false are values', () => {
  const { fields, findings } = judgeFields(
    profile(4, (index) => ({ rows: index < 2 ? [{ n: 0 }, { n: index ? ' ' : 1, ok: false }] : [] })),
    null,
  );
  expect(fields.find(({ field }) => field === 'rows[].n')).toMatchObject({ of: 4, filled: 3, missing: 1 });
  expect(findings.map(({ field, kind, url }) => [field, kind, url])).toEqual([
    ['rows[].n', 'missing', 'u1'],
    ['rows[].ok', 'missing', 'u0'],
    ['rows', 'empty-lists', 'u2'],
  ]);
});

test('a field that vanished has fallen, but the noise of a small sample has not', () => {
  const earlier = profile(100, (index) => ({ price: 1, ...(index < 50 && { author: 'a' }) }));
  const small = profile(10, (index) => (index < 3 ? { author: 'a' } : {}));
  const large = profile(100, (index) => ({ price: 1, ...(index < 30 && { author: 'a' }) }));
  expect(falls(small, earlier)).toMatchObject([{ field: 'price', message: 'fell from 100% to 0% filled' }]);
  expect(falls(large, earlier)).toMatchObject([{ field: 'author', url: 'u30' }]);
});

test('keys that never repeat do not grow the profile without end', () => {
  const wide = profile(3000, (index) => ({ [`key${index}`]: 1 }));
  expect([wide.fields.length, wide.truncated, wide.items]).toEqual([1000, true, 3000]);
});
