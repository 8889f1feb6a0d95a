import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet, project, reportOf, verdicts } from '../support/fleet.js';
import { serve } from '../support/server.js';

test('a muted spider runs, and is silent until it recovers', async () => {
  const f = fleet(project(['bad', 'ok'], { notify: { command: 'cat >> told', on: 'failure' } }));
  const mutedInReport = async () => reportOf(await crawlctl(f.home, ['report', '--json'])).projects[0].muted;
  const muting = await crawlctl(f.home, ['mute', 'p', 'bad', '--note', 'new layout']);
  expect(muting.stdout).toBe('Muted p/bad until it recovers.');

  const night = await f.run(['p', 'bad', 'ok', '-q', '-j1', '--halt', 'now,fail=1']);
  expect([night.exitCode, night.stdout, night.stderr, f.read('told')]).toEqual([0, '', '', '']);
  expect(f.started()).toEqual(['bad', 'ok']);
  expect(await mutedInReport()).toMatchObject([{ spider: 'bad', reason: 'exit', mute: { note: 'new layout' } }]);

  f.write({ mended: '' });
  await f.finish(['bad']);
  expect(await mutedInReport()).toEqual([]);
  f.write({ 'projects/p/spiders/bad.json': { command: 'false' } });
  expect((await f.finish(['bad'])).exitStatus).toBe(100);
});

test("another spider's failure is told without the muted one's", async () => {
  const f = fleet(project(['bad1', 'bad2', 'ok'], { notify: { command: 'cat >> told' } }));
  await crawlctl(f.home, ['mute', 'p', 'bad1']);
  const night = await f.run(['p', '-q', '--halt', 'never']);
  expect(night.exitCode).toBe(1);
  for (const text of [night.stdout, f.read('told')]) expect(text.match(/bad\d/)?.[0]).toBe('bad2');
  expect(night.stdout + f.read('told')).not.toContain('bad1');
});

test('the API mutes and unmutes, a mute runs out, and a bad request mutes nobody', async () => {
  const f = fleet(project(['bad1', 'bad2']));
  const api = await serve(f.home);
  const post = (action, body) => api.post(`/api/v1/projects/p/${action}`, body);
  const night = () => f.finish(['bad1', 'bad2'], { halt: 'never' });
  expect((await post('mute', { spiders: ['bad1', 'nobody'] })).status).toBe(404);
  expect((await post('mute', { spiders: ['bad1'], until: '2001-01-01' })).status).toBe(400);
  expect((await night()).exitStatus).toBe(2);

  expect((await post('mute', { spiders: ['bad1', 'bad2'], until: '3d' })).body.muted).toEqual(['bad1', 'bad2']);
  const muted = await night();
  expect(muted).toMatchObject({ exitStatus: 0, jobs: [{ muted: true }, { muted: true }] });
  expect(verdicts(muted)).toEqual({ bad1: 'exit', bad2: 'exit' });

  f.sql(`UPDATE marks SET mutedUntil = 1 WHERE spider = 'bad2'`);
  expect((await post('unmute', { spiders: ['bad1', 'bad2'] })).body.unmuted).toEqual(['bad1']);
  expect((await night()).exitStatus).toBe(2);
});

test("a muted spider's hook raises no alarm when it is left over from an earlier run", async () => {
  const f = fleet(project(['a'], { hooks: { afterSpider: 'false' } }));
  await f.finish(undefined);
  f.sql("UPDATE hooks SET state = 'interrupted' RETURNING id");
  await crawlctl(f.home, ['mute', 'p', 'a']);
  expect(await f.finish(undefined)).toMatchObject({ warnings: [], jobs: [{ muted: true }] });
  expect(f.sql('SELECT state FROM hooks')).toEqual([{ state: 'failed' }, { state: 'failed' }]);
});
