import { Command } from 'commander';
import { expect, test } from 'vitest';
import { checkOptions } from '../../../src/app/run/plan/check-options.js';
import { overlaid } from '../../../src/app/run/plan/settings-for-run.js';
import { addRunFlags, givenFlags } from '../../../src/cli/run-flags.js';
import { DEFAULT_SETTINGS } from '../../../src/fleet/policy/run-settings.js';
import { readOptions } from '../../../src/library/read-options.js';
import { flagOf } from '../../../src/model/run-options.js';

const ofFlags = (line: string) =>
  checkOptions(givenFlags(addRunFlags(new Command()).parse(line.split(' '), { from: 'user' })), flagOf);
const ofKeys = (options: object) => readOptions({ project: 'p', ...options });

test('flags and keys become the same request, in which only what a resume inherits is an option', () => {
  const request = {
    options: {
      tag: ['a', 'b'],
      exclude: ['c', 'd'],
      keepDescendants: false,
      cluster: false,
      joblog: `+${process.cwd()}/log`,
    },
    resume: { failed: true },
  };
  const line = '--tag a --tag b --exclude c d --no-keep-descendants --no-cluster --joblog +log --resume-failed -q';
  expect(ofFlags(line)).toEqual({ ...request, needsDefaultCluster: false });
  const keys = { ...request.options, joblog: '+log', resumeFailed: true, timeout: undefined };
  expect(ofKeys(keys).options).toStrictEqual(request.options);
  expect(ofKeys(keys).resume).toEqual(request.resume);
});

test.each([
  ['--builtin --exec x', { builtin: true, exec: 'x' }],
  ['--termseq INT --grace 0', { termseq: 'INT', grace: 0 }],
  ['--run r --joblog j', { run: 'r', joblog: 'j' }],
  ['--run r --resume-within 1h', { run: 'r', resumeWithin: '1h' }],
  ['--resume-within 1h --joblog j', { resumeWithin: '1h', joblog: 'j' }],
  ['--due --resume-failed', { due: true, resumeFailed: true }],
  ['--limit 5 --resume', { limit: 5, resume: true }],
])('%s is refused as flags and as keys', (line, keys) => {
  expect(() => ofFlags(line)).toThrow(/^--[a-z-]+ cannot go with --[a-z-]+; /);
  expect(() => ofKeys(keys)).toThrow(/^options: \w+ cannot go with \w+; /);
});

test.each([
  ['-j abc', /--jobs: "abc"/],
  ['--retries 0', /--retries: "0"/],
  ['--joblog -', /--joblog: name a file/],
])('%s is refused by its flag', (line, message) => {
  expect(() => ofFlags(line)).toThrow(message);
});

test('a switch that is off conflicts with nothing', () => {
  expect(ofKeys({ exec: 'x', builtin: false, due: false, resume: true }).resume).toEqual({ failed: false });
});

test('a bad cluster is named by its key, and never repeated', () => {
  expect(() => ofKeys({ cluster: 'mysql://me:hush@db' })).toThrow(
    /^options: cluster: that is not a PostgreSQL URL(?!.*hush)/,
  );
});

test('an option drops the inherited ones that it conflicts with, either way round', () => {
  expect(overlaid({ exec: 'x', grace: '1', jobs: 2 }, { builtin: true })).toEqual({
    builtin: true,
    grace: '1',
    jobs: 2,
  });
  expect(overlaid({ termseq: 'INT', lists: true }, { grace: '1' })).toEqual({ grace: '1', lists: true });
});

test('the defaults are those that the manual gives', () => {
  expect(DEFAULT_SETTINGS).toMatchObject({
    ...{ jobs: { kind: 'formula' }, cores: null, memory: null, perHost: 0, delay: 0, workerWait: 60, maxMemory: 0 },
    ...{ timeout: 28_800, stallTimeout: 1800, grace: 30, termseq: null, keepDescendants: false },
    ...{ retries: 1, retryDelay: 10, halt: { when: 'soon', counting: 'fail', limit: 50, percent: true } },
  });
});
