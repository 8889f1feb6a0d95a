import { once } from 'node:events';
import { expect, test } from 'vitest';
import { itemPaths, site, spider, titles } from '../../crawl/sample-site.js';
import { crawlctl } from '../../support/commands.js';
import { fleet, project, reportOf, verdicts } from '../../support/fleet.js';

/** A night of an hour, whose clock jumps to its end when the test says so, however slow the machine is. */
function nightOf(f, args: string[]) {
  f.write({
    'clock.cjs': `delete process.env.NODE_OPTIONS;
const now = Date.now;
Date.now = () => now() + (require('node:fs').existsSync('morning') ? 3_600_000 : 0);`,
  });
  const running = f.run([...args, '--until', '1h'], { env: { NODE_OPTIONS: '--require ./clock.cjs' } });
  return () => {
    f.write({ morning: '' });
    return running;
  };
}

test('a deadline stops a run in time, says who was left out, and they go first the next night', async () => {
  const f = fleet(project(['a', 'slow', 'z']));
  const morning = nightOf(f, ['p', '-j', '1']);
  await f.untilStarted('slow');
  const first = await morning();
  expect(first.exitCode).toBe(0);
  expect(first.stdout).toMatch(/Until: .*no durations are on record/);
  expect(first.stdout).toMatch(/Left: +slow, z; the deadline came/);
  expect((await crawlctl(f.home, ['report', 'p'])).stdout).toMatch(
    /z +run \S+ did not finish it: too little time was left/,
  );

  expect((await f.plan(undefined)).report.order.at(-1)).toBe('a');
  f.sql("UPDATE standings SET lastSeconds = 7200 WHERE spider = 'slow' RETURNING spider");
  const tight = await f.run(['p', '-j', '1', '--until', '1h', '--dry-run']);
  expect(tight.stdout).toMatch(/Too long: +slow can never fit/);

  f.release('all');
  f.sql("UPDATE runs SET options = json_set(options, '$.until', '2020-01-01T06:00:00.000Z') RETURNING id");
  expect(verdicts(await f.finish(undefined, {}, { resume: {} }))).toEqual({ a: 'already-done', slow: 'ok', z: 'ok' });
});

test('runs that are cut off at the same point reach every spider in turn', async () => {
  const f = fleet(project(['a', 'b', 'c']));
  for (let night = 1; night <= 3; night++) {
    const run = await f.start(undefined, { jobs: '1', delay: '1h' });
    await expect.poll(() => run.progress().done).toBe(1);
    run.interrupt('SIGTERM');
    await run.finished;
  }
  expect(f.started()).toEqual(['a', 'b', 'c']);
});

test('a built-in crawl that is longer than the window goes on over several runs', async () => {
  const opening = new AbortController();
  const opened = once(opening.signal, 'abort').then(() => undefined);
  const shop = await site(6, (path) => (path === '/item/5' ? opened : undefined));
  const f = fleet({ 'projects/p/spiders/s.json': spider(shop.url) });
  const morning = nightOf(f, ['p', '--json']);
  await expect.poll(shop.paths).toContain('/item/5');
  await expect.poll(() => f.sql('SELECT items FROM jobs')).toEqual([{ items: 5 }]);
  expect(reportOf(await morning()).jobs).toMatchObject([{ outcome: 'interrupted', reason: 'deadline' }]);
  opening.abort();
  expect(verdicts(await f.json(['p', '--until', '1h']))).toEqual({ s: 'ok' });
  expect(titles(f.items('s'))).toEqual(itemPaths(6));
  expect(shop.paths().filter((path) => path === '/item/0')).toHaveLength(1);
});

test('what comes after a failure is skipped, also by a resume, and runs once that is mended', async () => {
  const f = fleet(project({ a: { after: 'bad' }, bad: {}, c: { after: ['a'] }, d: {}, e: {} }));
  const first = await f.run(['p']);
  expect(first.stdout).toContain('a  it comes after bad, which failed (exit)');
  expect(verdicts(await f.finish(undefined, {}, { resume: {} }))).toMatchObject({ a: 'upstream', c: 'upstream' });
  f.write({ mended: '', started: '' });
  await f.finish(undefined, {}, { resume: { failed: true } });
  expect(f.started()).toEqual(['bad', 'a', 'c']);
});

test.each([
  ['slow', 'ok'],
  ['slowbad', 'upstream'],
])('a spider waits for %s in another run, and ends as %s', async (upstream, reason) => {
  const f = fleet(project({ [upstream]: {}, next: { after: [upstream] }, free: {} }));
  await f.start([upstream]);
  await f.untilStarted(upstream);
  const second = await f.start(['next', 'free']);
  await expect.poll(() => second.progress().done).toBe(1);
  expect(f.started()).not.toContain('next');
  f.release('all');
  expect(verdicts(await second.finished)).toEqual({ next: reason, free: 'ok' });
});

test('runs do not wait for each other for ever when "after" is reversed between their starts', async () => {
  const f = fleet(project({ slow: { priority: 1 }, a: {}, b: { after: ['a'] } }));
  const first = await f.start(['slow', 'b'], { jobs: 1 });
  await f.untilStarted('slow');
  f.write(project({ a: { after: ['b'] }, b: {} }));
  const second = await f.start(['a']);
  const [a] = (await second.finished).jobs;
  f.release('all');
  const b = (await first.finished).jobs.find(({ spider }) => spider === 'b');
  expect([a, b].find(({ reason }) => reason === 'invalid').detail).toMatch(/a waits for b.*overlapping runs; run them/);
  expect(verdicts(await f.finish(['a', 'b']))).toEqual({ a: 'ok', b: 'ok' });
});

test('a schedule does not start a spider while the one before it stands failed', async () => {
  const f = fleet(project({ bad: {}, next: { after: ['bad'] } }, { schedule: 'every 1 day' }));
  await f.finish(undefined, { due: true });
  expect((await f.plan(undefined, { due: true })).report).toMatchObject({
    order: [],
    settled: [{}, { reason: 'upstream' }],
  });
});

test('a circle and an unknown name stop only the spiders that have them', async () => {
  const f = fleet(
    project({ a: { after: ['b'] }, b: { after: ['a'] }, c: { after: ['sond'] }, d: { after: ['a'] }, sound: {} }),
  );
  const report = await f.finish(undefined);
  expect(verdicts(report)).toEqual({ a: 'invalid', b: 'invalid', c: 'invalid', d: 'upstream', sound: 'ok' });
  expect(report.jobs[0].detail).toContain('a waits for b waits for a');
  expect(report.jobs[2].detail).toContain('no spider sond; did you mean sound?');
});
