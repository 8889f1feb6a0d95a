import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { fixtures } from '../../support/commands.js';
import { fleet, rowsOf } from '../../support/fleet.js';
import { testWith } from '../../support/programs.js';

const SCRAPAI = './scrapai crawl {} --project news --detached';
const MIXED = 'bbc_co_uk broken_cnn stuck_ft oom_wapo graceful_npr stubborn_afp badconf_dw guardian';
const MIXED_FAILED = 'broken_cnn stuck_ft oom_wapo graceful_npr stubborn_afp badconf_dw';
const recorded = (name) => readFileSync(join(fixtures, `gnu-parallel/joblogs/${name}.joblog`), 'utf8');

async function leftBy(log, names, failed, exec = SCRAPAI) {
  const f = fleet({ log });
  const plan = await f.plan(names.split(' '), { exec, joblog: `${f.home}/log` }, { resume: { failed } });
  return plan.report.order.join(' ');
}

const gnuParallel = (f, args) =>
  execa('parallel', ['--will-cite', '-j1', '--joblog', 'log', ...args], {
    cwd: f.home,
    env: { HOME: f.home },
    stdin: 'ignore',
    reject: false,
  });

test.each([
  ['all-ok-out-of-order', 'slow_bbc_co_uk guardian reuters ap_news', ''],
  ['halted-4-of-6', 'bbc_co_uk broken_cnn broken_ft broken_wapo', 'broken_cnn broken_ft broken_wapo'],
  ['mixed-20221122', MIXED, MIXED_FAILED],
  ['mixed-20260922', MIXED, MIXED_FAILED],
  ['resume-failed-repeated-seq', 'bbc_co_uk flaky_cnn broken_ft guardian reuters', 'broken_ft'],
])('the recorded log %s resumes by name, with a new spider at the front', async (file, names, failed) => {
  expect(await leftBy(recorded(file), `new ${names}`, false)).toBe('new');
  expect(await leftBy(recorded(file), `new ${names}`, true)).toBe(`new ${failed}`.trim());
});

test.each([
  ['on Windows', (log) => `\ufeff${log.replaceAll('\n', '\r\n\r\n')}`],
  ['with every cell in quotes', (log) => log.replace(/[^\t\n]+/g, '"$&"')],
  ['with rounded times and decimal commas', (log) => log.replace(/\d{10}\.\d+/g, '1,8E+09').replace(/(?<=\d)\./g, ',')],
  [
    'with a title, and its header in capitals',
    (log) => `Last night\t\n\t\n${log.replace(/.*/, (h) => h.toUpperCase())}`,
  ],
  ['with a column of remarks', (log) => log.replaceAll('\n', '\tremark\n')],
])('a log saved %s reads the same', async (_, saved) => {
  expect(await leftBy(saved(recorded('mixed-20260922')), MIXED, true)).toBe(MIXED_FAILED);
});

test("another project's spider of the same name is not taken for ours", async () => {
  const log = recorded('all-ok-out-of-order').replace('reuters --project news', 'reuters --project shop');
  expect(await leftBy(log, 'guardian reuters', false)).toBe('reuters');
});

test.each([
  ['the log of another command', recorded('halted-4-of-6').replaceAll('./scrapai crawl', 'gzip'), /another command/],
  ['a file that is no job log', 'my notes\n', /not a job log/],
  ['a log saved as CSV', recorded('halted-4-of-6').replaceAll('\t', ';'), /save it with those columns and tabs/],
  ['a log saved as UTF-16', Buffer.from(`\ufeff${recorded('halted-4-of-6')}`, 'utf16le'), /in UTF-8/],
  ['a log with bare carriage returns', recorded('halted-4-of-6').replaceAll('\n', '\r'), /line ends/],
])('%s is refused', async (_, log, message) => {
  await expect(leftBy(log, 'a', false)).rejects.toThrow(message);
});

test('a torn last row is ignored, and the next row starts on its own line', async () => {
  const f = fleet();
  const options = { exec: './job', jobs: 1, joblog: `${f.home}/log` };
  await f.finish(['a', 'bc'], options);
  f.write({ log: f.read('log').slice(0, -2), started: '' });
  const { warnings } = await f.plan(['a', 'b', 'bc'], options, { resume: { failed: false } });
  expect(warnings).toEqual([expect.stringContaining('its last row, which has no line break')]);
  await f.finish(['a', 'b', 'bc'], options, { resume: { failed: false } });
  expect(f.started()).toEqual(['b', 'bc']);
  expect(rowsOf(f.read('log')).map((row) => row.slice(8).join())).toEqual(['./job a', './job b', './job bc']);
});

test("rows have GNU parallel's columns", async () => {
  const f = fleet();
  const exec = 'case {} in ok) echo 1234; echo x >&2;; no) exit 7;; killed) kill -9 $$;; esac';
  await f.finish(['ok', 'no', 'killed'], { exec, jobs: 1, halt: 'never', joblog: `${f.home}/log` });
  await f.finish(['late'], { exec: 'exec ./gate', timeout: 0.05, joblog: `+${f.home}/log` });
  expect(f.lines('log')[0]).toBe(recorded('halted-4-of-6').split('\n')[0]);
  const rows = rowsOf(f.read('log'));
  expect(rows.map((row) => row.slice(4, 8).join(' '))).toEqual(['0 5 0 0', '0 0 7 0', '0 0 137 9', '0 0 -1 15']);
  for (const row of rows) expect(row.slice(1, 4).join('|')).toMatch(/^:\|\d{10}\.\d{3}\|[ \d]{6}\.\d{3}$/);
});

test('without + or a resume, a job log starts again', async () => {
  const f = fleet({ log: recorded('halted-4-of-6') });
  await f.finish(['a'], { exec: 'true', joblog: `${f.home}/log` });
  expect(rowsOf(f.read('log'))).toHaveLength(1);
});

testWith('parallel').each([
  ['--resume', ['c']],
  ['--resume-failed', ['bad', 'c']],
])('GNU parallel takes up our log with %s', async (flag, left) => {
  const f = fleet();
  await f.run(['p', 'a', 'bad', 'c', '-j1', '--halt', 'now,fail=1', '--joblog', 'log', '--exec', './job {}']);
  f.write({ started: '' });
  await gnuParallel(f, [flag, './job {}', ':::', 'a', 'bad', 'c']);
  expect(f.started()).toEqual(left);
});

testWith('parallel')("we take up GNU parallel's log", async () => {
  const f = fleet();
  await gnuParallel(f, ['--halt', 'now,fail=1', './job "{}" --flag', ':::', 'bbc.co.uk', 'café', 'bad', 'c']);
  f.write({ started: '' });
  await f.run(['p', 'new', 'bbc.co.uk', 'café', 'bad', 'c', '-j1', '--resume', '--joblog', 'log', '--exec', './job']);
  expect(f.started()).toEqual(['new', 'c']);
});

test('a damaged row is reported, and its spider runs again', async () => {
  const f = fleet({ log: recorded('all-ok-out-of-order').replace('\n2\t', '\nn/a\t') });
  const options = { exec: SCRAPAI, joblog: `${f.home}/log` };
  const { report, warnings } = await f.plan(['guardian', 'reuters'], options, { resume: { failed: false } });
  expect([report.order, warnings]).toEqual([['guardian'], [expect.stringContaining('1 damaged row')]]);
});
