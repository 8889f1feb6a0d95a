import { expect, test } from 'vitest';
import { editionOf, shownCrawl, standingOf } from '../../src/dashboard/pages/spider/crawl-standing.js';

const at = (hour) => `2030-01-01T0${hour}:00:00.000Z`;
const crawl = (state, more = {}) => ({
  id: 1,
  state,
  trial: false,
  run: 'r',
  startedAt: at(1),
  updatedAt: at(2),
  ...more,
});
const job = (more) => ({ run: 'r', state: 'done', startedAt: at(1), trial: false, ...more });
const OUTPUT = { id: null, run: null };

test.each([
  ['paused', crawl('unfinished'), [job({ state: 'paused' })]],
  ['interrupted', crawl('unfinished'), [job({ outcome: 'interrupted', reason: 'crashed' })]],
  ['interrupted', crawl('unfinished'), []],
  ['failed', crawl('unfinished'), [job({ outcome: 'failed', reason: 'timeout' })]],
  ['running trial', crawl('unfinished', { trial: true }), [job({ state: 'running', trial: true })]],
  ['running trial', crawl('unpublished', OUTPUT), [job({ state: 'running', trial: true })]],
  ['failed', crawl('unpublished', OUTPUT), [job({ state: 'running', startedAt: at(3) }), job({ outcome: 'failed' })]],
  ['given up', crawl('discarded'), [job({ outcome: 'interrupted' })]],
])('calls a crawl %s (%#)', (label, shown, jobs) => {
  expect(standingOf(shown, { crawls: [shown], jobs }).label).toBe(label);
});

test('only the last published crawl is green', () => {
  const crawls = [crawl('trial', { id: null, trial: true }), crawl('published', { id: 2 }), crawl('published')];
  const tones = ['latest', 'published', '1'].map(
    (choice) => standingOf(shownCrawl(crawls, choice), { crawls, jobs: [] }).tone,
  );
  expect(tones).toEqual(['plain', 'good', 'plain']);
});

test('a crawl that grows is the same edition, and a second trial is another', () => {
  expect(editionOf(crawl('unfinished', { updatedAt: at(3) }))).toBe(editionOf(crawl('unfinished')));
  expect(editionOf(crawl('trial', { updatedAt: at(3) }))).not.toBe(editionOf(crawl('trial')));
});
