import { afterEach, expect, test, vi } from 'vitest';
import { compileProcessors } from '../../src/extract/fields/processors.js';

const apply = async (processor, value) => (await compileProcessors([processor]))(value);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each([
  [{ type: 'strip' }, [' a\u00a0', null], ['a', null]],
  [{ type: 'lowercase' }, ['ÀB'], ['àb']],
  [{ type: 'replace', old: '.', new: '$&' }, 'a.b.', 'a$&b$&'],
  [{ type: 'regex', pattern: '(\\d+)' }, 'a 12', '12'],
  [{ type: 'regex', pattern: '(\\d+)' }, 'none', 'none'],
  [{ type: 'regex', pattern: '\\d+' }, 'no group 1', 'no group 1'],
  [{ type: 'regex', pattern: '\\d+', group: 0 }, 'a 12', '12'],
  [{ type: 'regex', pattern: '(?P<n>\\d)', group: 'n' }, 'a 12', '1'],
  [{ type: 'regex', pattern: '(a)|b' }, 'b', null],
  [{ type: 'regex', pattern: '(a)' }, ['ab'], ['ab']],
  [{ type: 'cast', to: 'bool' }, 'YES', true],
  [{ type: 'cast', to: 'bool' }, 'no', false],
  [{ type: 'cast', to: 'bool' }, '', null],
  [{ type: 'cast', to: 'int' }, 12.9, 12],
  [{ type: 'cast', to: 'int' }, ['1'], null],
  [{ type: 'cast', to: 'int' }, '1196501054197649413', '1196501054197649413'],
  [{ type: 'cast', to: 'float' }, 'inf', null],
  [{ type: 'cast', to: 'str' }, true, 'True'],
  [{ type: 'join' }, ['a', null, 1], 'a 1'],
  [{ type: 'default', default: 'x' }, [], 'x'],
  [{ type: 'default', default: 'x' }, 0, 0],
  [{ type: 'parse_datetime' }, ['2026-03-04'], null],
])('%j turns %j into %j', async (processor, value, expected) => {
  expect(await apply(processor, value)).toEqual(expected);
});

const WRITTEN = {
  '2026-03-04': '2026-03-04T00:00:00',
  '2026/3/4': '2026-03-04T00:00:00',
  '2026-03-04T10:20:30Z': '2026-03-04T10:20:30+00:00',
  '2026-03-04 10:20+0530': '2026-03-04T10:20:00+05:30',
  '03/04/2026': '2026-03-04T00:00:00',
  '03.04.2026': '2026-03-04T00:00:00',
  '13/04/2026': '2026-04-13T00:00:00',
  '4-Mar-26': '2026-03-04T00:00:00',
  'March 4th, 2026 at 3:05 PM': '2026-03-04T15:05:00',
  'March 8, 2026 2:30 am': '2026-03-08T02:30:00',
  'Wed, 04 Mar 2026 10:20:30 GMT': '2026-03-04T10:20:30+00:00',
  'Mar. 4, 2026, 10:20 a.m. EST': '2026-03-04T10:20:00-05:00',
  'Published 4 March 2026': '2026-03-04T00:00:00',
  'March 2026': '2026-03-01T00:00:00',
  '4. März 2026': '2026-03-04T00:00:00',
  '4 mars 2026': '2026-03-04T00:00:00',
  '4 de marzo de 2026': '2026-03-04T00:00:00',
  '4 марта 2026': '2026-03-04T00:00:00',
  '2026年3月4日': '2026-03-04T00:00:00',
  '3 hours ago': '2026-06-09T22:00:00+00:00',
  '2026-02-31': null,
  'February 31, 2026': null,
  'no date': null,
  12: null,
};

test.each(['America/New_York', 'Asia/Kolkata'])('written dates do not depend on being read in %s', async (zone) => {
  vi.stubEnv('TZ', zone);
  const parse = await compileProcessors([{ type: 'parse_datetime' }]);
  vi.useFakeTimers({ now: Date.UTC(2026, 5, 10, 1) });
  expect(Object.fromEntries(Object.keys(WRITTEN).map((text) => [text, parse(text)]))).toEqual(WRITTEN);
});
