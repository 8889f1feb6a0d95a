import { expect, test } from 'vitest';
import { classifyAll, reportOn } from '../../src/app/report/project-report.js';
import { headlineOf, reportLines } from '../../src/app/report/report-text.js';
import { acceptedHealth, nextHealth } from '../../src/model/spider-health.js';

const HOUR = 3_600_000;
const NOW = new Date(2026, 2, 4, 8, 6).getTime();
const CLOCK = { now: NOW, expectedWithinMs: 36 * HOUR };

const ok = (...checks) => ({
  outcome: 'ok',
  reason: null,
  detail: null,
  warnings: checks.map((check) => ({ check, message: `bad ${check}; mend it` })),
});
const failed = (reason, detail) => ({ outcome: 'failed', reason, detail, warnings: [] });

/** One result a night, of which the last ended at 02:06 today. */
function after(results, more = {}, spider = 's') {
  const health = results.reduce(
    (before, result, night) =>
      nextHealth(before, `run${night}`, result, NOW - (6 + 24 * (results.length - 1 - night)) * HOUR),
    undefined,
  );
  return { project: 'p', spider, summary: { active: true, invalid: null }, health, isUnderWay: false, ...more };
}
const reportOf = (situations) => reportOn('p', classifyAll(situations, CLOCK));
const failing = (details, reason = 'exit') => details.map((detail, n) => after([failed(reason, detail)], {}, `s${n}`));
const PAUSE = { since: NOW - 7 * 24 * HOUR, run: null };

test.each([
  ['a first warning', after([ok(), ok('field')]), 'degraded', '1 newly degraded'],
  ['the same warning again', after([ok('field'), ok('field')]), 'degraded', '1 still degraded'],
  ['a second field that breaks', after([ok('field'), ok('field', 'field')]), 'degraded', '1 newly degraded'],
  ['one warning fewer', after([ok('field', 'quiet'), ok('quiet')]), 'degraded', '1 still degraded'],
  ['a broken spider that is half mended', after([failed('exit', 'x'), ok('field')]), 'degraded', '1 newly degraded'],
  ['a degraded spider that fails', after([ok('field'), failed('exit', 'x')]), 'broken', '1 newly broken'],
  ['warnings that have cleared', after([ok('field'), ok()]), 'ok', '1 recovered'],
  ['a pause', after([ok()], { pause: PAUSE }), 'paused', '1 paused'],
  ['a pause in a live run', after([ok()], { pause: { ...PAUSE, run: 'r' }, isUnderWay: true }), 'paused', '1 paused'],
  ['a pause before the first run', after([], { pause: PAUSE }), 'paused', '1 paused'],
  ['a paused spider that is broken', after([failed('exit', 'x')], { pause: PAUSE }), 'broken', '1 newly broken'],
  [
    'a definition that has become invalid',
    after([ok()], { summary: { active: true, invalid: 'x' } }),
    'invalid',
    '1 not run',
  ],
])('%s has its state and its place in the report', (_, situation, state, words) => {
  expect(classifyAll([situation], CLOCK)[0].state).toBe(state);
  expect(headlineOf(reportOf([situation]))).toBe(`p: ${words}, 0 healthy`);
});

test('a spider left unrun for ten days is not run in every view, and keeps its warnings', () => {
  const [classified] = classifyAll([after([ok('quiet')])], { ...CLOCK, now: NOW + 240 * HOUR });
  expect(classified).toMatchObject({ state: 'not-run', section: 'notRun', entry: { warnings: [{ check: 'quiet' }] } });
});

test('an accepted spider is healthy, and has not recovered', () => {
  const situation = after([ok('field'), ok('field')]);
  expect(headlineOf(reportOf([{ ...situation, health: acceptedHealth(situation.health, []) }]))).toBe('p: 1 healthy');
});

test('the report leads with what changed, and says since when a spider is paused or degraded', () => {
  const report = reportOf([
    after([ok()], { pause: PAUSE }, 'idle'),
    after([ok('quiet'), ok('quiet')], {}, 'dry'),
    after([failed('exit', 'exit code 1'), failed('exit', 'exit code 1')], { pause: PAUSE }, 'dead'),
    after([ok('field'), ok()], {}, 'mended'),
    after([ok(), ok('field', 'garbled')], {}, 'shop'),
  ]);
  expect(
    reportLines(report, 25, NOW).join('\n'),
  ).toBe(`p: 1 newly degraded, 1 recovered, 1 still broken, 1 still degraded, 1 paused, 0 healthy

Newly degraded
  shop  bad field; mend it
        bad garbled; mend it

Recovered
  mended  had warnings: field

Still broken
  dead  exit code 1 (2 runs in a row; never ok)
        paused since 2026-02-25 08:06

Still degraded
  dry  bad quiet; mend it
       degraded since 2026-03-03 02:06

Paused
  idle  paused over the API since 2026-02-25 08:06; to go on: crawlctl unpause p idle`);
});

test('one failure is not told as a row', () => {
  const muted = after([failed('exit', 'exit code 1')], { mute: { since: NOW, until: null, note: null } });
  expect(reportLines(reportOf([muted]), 25, NOW)[3]).toBe('  s  exit code 1 (never ok)');
});

test('failures with one cause are told in one line, whatever their hosts and their programs', () => {
  const wordings = [
    (n) => `site${n}.example stopped serving pages: connection refused (ECONNREFUSED)`,
    (n) => `${n} of ${n} requests failed (twisted.internet.error.ConnectionRefusedError)`,
  ];
  const details = Array.from({ length: 204 }, (_, n) => wordings[n % 2](n));
  const report = reportOf([...failing(details, 'unreachable'), after([failed('empty', 'no item')], {}, 'other')]);
  expect(report.newlyBroken).toHaveLength(205);
  expect(report.causes).toMatchObject([{ section: 'newlyBroken', cause: 'connection refused', count: 204 }]);
  expect(reportLines(report, 25, NOW).slice(3)).toEqual([
    '  204 × connection refused, from 02:06',
    '    s0, s1, s2, s3, s4, s5, s6, s7 and 196 more',
    '  other  empty: no item',
  ]);
  expect(reportLines(report, 25, NOW + 48 * HOUR)[3]).toContain('from 2026-03-04 02:06');
  expect(reportLines(report, Number.POSITIVE_INFINITY, NOW)).toHaveLength(5 + 204);
});

test('spiders that have not run for one cause are told in one line too', () => {
  const report = reportOf(['a', 'b', 'c'].map((name) => after([], {}, name)));
  expect(reportLines(report, 25, NOW).slice(2)).toEqual(['Not run', '  3 × it has never run', '    a, b, c']);
});

test.each([
  [Array(3).fill('exit code 127: scrapy: not found'), ['exit code 127: scrapy: not found']],
  [
    [0, 1, 2].map((n) => `exit code 1: s${n} lost row ${n}0 at http://h${'abc'[n]}/`),
    ['exit code 1: s0 lost row 00 at http://ha/, or the like'],
  ],
  [['exit code 1', 'exit code 2', 'exit code 12'], []],
  [['exit code 1: KeyError', 'exit code 1: TypeError', 'exit code 1: OSError'], []],
  [['HTTP 403', 'HTTP 403', 'HTTP 503'], []],
])('the failures %j share %j', (details, causes) => {
  expect(reportOf(failing(details)).causes.map(({ cause }) => cause)).toEqual(causes);
});
