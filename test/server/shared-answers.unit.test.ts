import { expect, test } from 'vitest';
import { SharedAnswers } from '../../src/server/shared-answers.js';

function world(costMs) {
  const state = { now: 0, made: 0 };
  const answers = new SharedAnswers(() => state.now);
  const ask = () =>
    answers.get('key', () => {
      state.now += costMs;
      state.made += 1;
      return state.made;
    });
  return { state, answers, ask };
}

test('keeps an answer for forty times what it cost', async () => {
  const { state, ask } = world(700);
  expect(await Promise.all([ask(), ask()])).toEqual([1, 1]);
  state.now += 27_900;
  expect(await ask()).toBe(1);
  state.now += 200;
  expect(await ask()).toBe(2);
});

test('keeps no failure', async () => {
  const { answers, ask } = world(1);
  await expect(answers.get('key', () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(await ask()).toBe(1);
});

test('gives others the last answer while one viewer waits for the next', async () => {
  const { state, ask } = world(100);
  await ask();
  state.now += 4001;
  expect(await Promise.all([ask(), ask()])).toEqual([2, 1]);
  expect(await ask()).toBe(2);
});

test('an answer is given up when the last who waits for it leaves, and the next caller starts anew', async () => {
  const { answers } = world(0);
  const [first, second] = [new AbortController(), new AbortController()];
  const signals = [];
  const endless = (signal) => new Promise(() => signals.push(signal));
  for (const { signal } of [first, second]) answers.get('key', endless, signal);
  await expect.poll(() => signals.length).toBe(1);
  first.abort();
  expect(signals[0].aborted).toBe(false);
  second.abort();
  expect(signals[0].aborted).toBe(true);
  expect(await answers.get('key', () => 'new')).toBe('new');
});

test('a finished answer is kept although its callers have gone', async () => {
  const { answers } = world(0);
  const caller = new AbortController();
  await answers.get('key', () => 'old', caller.signal);
  caller.abort();
  expect(await answers.get('key', () => 'new')).toBe('old');
});
