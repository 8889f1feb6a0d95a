import { expect, test } from 'vitest';
import { fleet, project } from '../support/fleet.js';
import { serve } from '../support/server.js';

test('a start and an accept over the API run the hooks, which the run shows and no request can change', async () => {
  const hooks = {
    beforeRun: './gate before; mv held.json projects/p/spiders',
    afterSpider: 'echo $PARALLEL_CRAWL_SPIDER $PARALLEL_CRAWL_OUTCOME >> hooked',
  };
  const held = { command: `echo '{"n":1}' > {output}`, safetyChecks: { minItems: 2 } };
  const f = fleet({ ...project(['a'], { hooks }), 'held.json': held });
  const server = await serve(f.home);
  const { run } = (await server.post('/api/v1/projects/p/runs', {})).body;
  const view = async () => (await server.get(`/api/v1/runs/${run}`)).body;
  await expect.poll(view).toMatchObject({ status: 'running', hooks: [{ hook: 'beforeRun', state: 'running' }] });
  f.release('before');
  await expect.poll(view).toMatchObject({ status: 'finished', hooks: Array(3).fill({ state: 'ok', exitCode: 0 }) });

  expect((await server.post('/api/v1/projects/p/accept', {})).body.accepted).toMatchObject([{ hook: 'ok' }]);
  expect(f.lines('hooked').sort()).toEqual(['a ok', 'held failed', 'held ok']);
  const change = { hooks: { afterRun: 'true' } };
  expect((await server.post('/api/v1/projects/p/runs', change)).status).toBe(400);
  expect((await server.request('PATCH', '/api/1/crawlers/p:a/config', change)).status).toBe(403);
});

test('a resume over the API runs a hook when no job is left', async () => {
  const f = fleet(project(['a'], { hooks: { afterSpider: '[ -e mended ]' } }));
  const { run } = await f.finish(undefined);
  const server = await serve(f.home);
  f.write({ mended: '' });
  await server.post(`/api/v1/runs/${run}/resume`, { failed: true });
  await expect
    .poll(async () => (await server.get(`/api/v1/runs/${run}`)).body)
    .toMatchObject({ status: 'finished', degraded: 0, hooks: [{ state: 'ok' }] });
  expect(f.started()).toEqual(['a']);
});
