import { createHmac } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runFleet } from '../../../dist/library/main.js';
import { crawlctl } from '../../support/commands.js';
import { fleet, project } from '../../support/fleet.js';
import { serve } from '../../support/http-server.js';
import { serve as serveApi } from '../../support/server.js';
import { jsonLines, told, variable } from './published.js';

async function receiver(spiders = { s: {} }, destination = {}) {
  const posts = [];
  const state = { statusOf: (_post) => 200 };
  const { origin } = await serve(async (request, response) => {
    const body = await text(request);
    const post = { headers: request.headers, body, changes: JSON.parse(body).changes, status: 0 };
    posts.push(post);
    post.status = state.statusOf(post);
    if (post.status > 0) response.writeHead(post.status).end();
  });
  const defined = Object.entries(spiders).map(([name, own]) => [name, { command: 'cp {}.jsonl {output}', ...own }]);
  const f = fleet({
    ...project(Object.fromEntries(defined), { deliver: [{ name: 'app', to: variable('APP'), ...destination }] }),
    '.env': `APP=${origin}/hunter2\nTOKEN=abc\n`,
  });
  const next = (urls: string[], spider = 's') =>
    f.write({ [`${spider}.jsonl`]: jsonLines(urls.map((url) => ({ url }))) });
  const arrived = () => told(posts.filter(({ status }) => status === 200).flatMap(({ changes }) => changes));
  const degraded = () => f.sql(`SELECT spider FROM standings WHERE warnings != '[]'`).map(({ spider }) => spider);
  return { f, posts, state, next, arrived, degraded };
}

test('an endpoint that is down is a warning, and later gets the same signed batch, and then the rest', async () => {
  const headers = { Authorization: `Bearer ${variable('TOKEN')}` };
  const { f, posts, state, next, arrived, degraded } = await receiver({ s: {} }, { batchSize: 2, headers });
  state.statusOf = () => (posts.length === 1 ? 200 : 500);
  next(['a', 'b', 'c']);
  const report = await f.json(['p']);
  const message = expect.stringMatching(/^delivery to app is still owed: .* answered 500; the next run sends it/);
  expect(report).toMatchObject({
    exitStatus: 0,
    jobs: [{ outcome: 'ok', warnings: [{ check: 'delivery', message }] }],
  });
  expect(JSON.stringify(report)).not.toMatch(/hunter2|127\.0\.0\.1/);
  expect([degraded(), f.sql('SELECT degraded FROM runs')]).toEqual([['s'], [{ degraded: 1 }]]);

  state.statusOf = () => 200;
  const refused = posts.at(-1);
  next(['a', 'b', 'c', 'd']);
  expect((await f.json(['p'])).jobs[0].warnings).toEqual([]);
  expect([arrived(), degraded()]).toEqual([['new a', 'new b', 'new c', 'new d'], []]);
  const again = posts.at(-2);
  expect([again.body, again.headers['idempotency-key']]).toEqual([refused.body, refused.headers['idempotency-key']]);
  const key = Buffer.from(f.read('data/.delivery-secret').replace('whsec_', ''), 'base64');
  const signed = `${again.headers['webhook-id']}.${again.headers['webhook-timestamp']}.${again.body}`;
  expect(again.headers).toMatchObject({
    authorization: 'Bearer abc',
    'webhook-signature': `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
  });

  const keys = posts.map(({ headers }) => headers['idempotency-key']);
  expect((await crawlctl(f.home, ['deliver', 'p', '--all'])).stdout).toBe('Sent 4 changes to app, from s.');
  expect(keys).not.toContain(posts.at(-1).headers['idempotency-key']);
  expect((await crawlctl(f.home, ['deliver', 'p', '--to', 'ap'])).stderr).toContain('has no destination "ap"');
});

test('a held crawl goes at accept, a refused batch holds up no other spider, and the server catches up', async () => {
  const { f, state, next, arrived, degraded } = await receiver({
    a: {},
    b: {},
    held: { safetyChecks: { minItems: 2 } },
  });
  for (const spider of ['a', 'b', 'held']) next([spider], spider);
  state.statusOf = ({ changes }) => (changes[0].spider === 'a' ? 413 : 200);
  expect((await f.run(['p', '--halt', 'never'])).stdout).toContain('lower "batchSize"');
  expect(arrived()).toEqual(['new b']);
  await crawlctl(f.home, ['accept', 'p', 'held']);
  expect([arrived(), degraded()]).toEqual([['new b', 'new held'], ['a']]);
  state.statusOf = () => 200;
  await serveApi(f.home);
  await expect.poll(degraded).toEqual([]);
  expect(arrived()).toEqual(['new b', 'new held', 'new a']);
});

test('an endpoint that hangs holds no slot and no interrupt, and a resume sends what is left', async () => {
  const slow = { command: './job {}', after: ['first'] };
  const { f, posts, state, next, arrived } = await receiver({ first: {}, slow, last: { ...slow, after: ['slow'] } });
  state.statusOf = () => 0;
  next(['a'], 'first');
  const run = f.run(['p', '-j', '1', '--json']);
  await expect.poll(() => posts.length).toBe(1);
  f.release('slow');
  await expect.poll(() => f.sql(`SELECT 1 FROM jobs WHERE outcome = 'ok'`).length).toBe(3);
  run.kill('SIGINT');
  const { jobs } = JSON.parse((await run).stdout);
  expect(jobs.flatMap(({ warnings }) => warnings)).toEqual([
    { check: 'delivery', message: expect.stringContaining('the run ended first') },
  ]);
  state.statusOf = () => 200;
  await f.run(['p', '--resume']);
  expect([arrived(), f.started()]).toEqual([['new a'], ['slow', 'last']]);
});

test('the report tells of a run that was killed while it delivered, until a resume has sent the rest', async () => {
  const { f, posts, state, next, arrived } = await receiver();
  const warnings = async () => JSON.parse((await crawlctl(f.home, ['report', '--json'])).stdout).warnings;
  state.statusOf = () => 0;
  next(['a']);
  const run = f.run(['p']);
  await expect.poll(() => posts.length).toBe(1);
  run.kill('SIGKILL');
  await run;
  await f.run(['p', '--limit', '1']);
  const [warning] = await warnings();
  expect(warning).toMatch(/^run \S+ crashed, .* deliveries with parallel-crawl p --resume/);
  state.statusOf = () => 200;
  await f.run(warning.split('parallel-crawl ')[1].split(' '));
  expect([arrived(), await warnings()]).toEqual([['new a'], []]);
});

test("the library's runs deliver, and one with nothing to do catches up", async () => {
  const { f, state, next, arrived, degraded } = await receiver();
  state.statusOf = () => 500;
  next(['a']);
  const options = { home: f.home, project: 'p' };
  expect((await runFleet(options)).jobs).toMatchObject([{ outcome: 'ok', warnings: [{ check: 'delivery' }] }]);
  state.statusOf = () => 200;
  expect((await runFleet({ ...options, resume: true })).jobs).toMatchObject([{ reason: 'already-done' }]);
  expect([arrived(), degraded()]).toEqual([['new a'], []]);
});

test('a second destination that differs only in its query is warned of, and not passed over in silence', async () => {
  const { f, next, arrived } = await receiver({ s: { deliver: [{ name: 'copy', to: `${variable('APP')}?sheet=2` }] } });
  next(['a']);
  const message = expect.stringContaining('delivery to copy is still owed: it is the same place as app');
  expect((await f.json(['p'])).jobs[0].warnings).toEqual([{ check: 'delivery', message }]);
  expect(arrived()).toEqual(['new a']);
});
