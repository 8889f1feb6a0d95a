import { expect, test } from 'vitest';
import { abridged, normalised } from './transcript.js';

test('a page may leave out lines only where it says so', () => {
  const output = 'one\ntwo (2)\nthree\n';
  expect(abridged(output, '...\ntwo (2)\n...\n')).toBe('...\ntwo (2)\n...\n');
  for (const wrong of ['', 'one\nthree\n', '...\ntwo (2)\n', '...\ntwo\n...\n', 'one\ntwo (.)\nthree\n']) {
    expect(abridged(output, wrong)).toBe(output);
  }
});

test('times, ids and ports are masked, but no count or scheduled hour', () => {
  expect(normalised('Finished in 1.6s: 39 items, 20300304-090200-438f, http://127.0.0.1:8472/tea')).toBe(
    'Finished in DURATION: 39 items, RUN, http://127.0.0.1:PORT/tea',
  );
  expect(normalised('begun 2030-03-04 09:06\nnext due 2030-03-05 02:00')).toBe('begun DATE\nnext due DATE 02:00');
});
