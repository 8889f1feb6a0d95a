import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fleet, project, reportOf, rowsOf, verdicts } from '../support/fleet.js';
import { testWithPostgres as test } from '../support/postgres.js';
import { clusters, definitions, expectPublishedOnce, gatedSite, heard } from './cluster.js';

const cluster = clusters();

/** Makes a running worker's scratch folder unwritable, for root too, and returns the way to mend it. */
function breakFolder({ home }) {
  const path = join(home, 'data/.workers');
  rmSync(path, { recursive: true, force: true });
  writeFileSync(path, '');
  return () => rmSync(path);
}

test('a worker that cannot write hands its jobs back at no cost, and the run finishes on another', async () => {
  const c = await cluster();
  const sites = { a: await gatedSite(3, 3), b: await gatedSite(3, 3) };
  const f = fleet({ ...project({ c: { command: `echo '{"n":1}' > {output}` } }), ...definitions(sites) });
  const broken = await c.worker('broken', ['-j2', '--allow-exec']);
  breakFolder(broken);
  const run = f.run(['p', ...c.flags, '--retries', '1', '--json']);
  await expect.poll(heard(run)).toMatch(/broken gave it back \(a file stands where .*\.workers/);
  await c.worker('sound', ['-j2', '--allow-exec']);

  const report = reportOf(await run);
  expect(verdicts(report)).toEqual({ a: 'ok', b: 'ok', c: 'ok' });
  expect(report.jobs.map(({ attempts }) => attempts)).toEqual([1, 1, 1]);
  expect(rowsOf(f.jobLogs()[0]).map((row) => row[1])).toEqual(['sound', 'sound', 'sound']);
  expect(broken.said().match(/ started/g).length).toBeLessThanOrEqual(2);
  expect(broken.said()).toContain('taking no jobs until this is mended');
  expectPublishedOnce(f, sites);
});

test('a worker takes jobs again once its fault has passed, and a job that fails by itself still fails', async () => {
  const c = await cluster();
  const f = fleet(project({ a: { command: `echo '{"n":1}' > {output}` }, b: { command: 'exit 3' } }));
  const worker = await c.worker('w', ['-j1', '--allow-exec']);
  const mend = breakFolder(worker);
  const run = f.run(['p', ...c.flags, '--retries', '1', '--halt', 'never', '--json']);
  await expect.poll(heard(run)).toContain('Worker w takes no jobs for now');
  mend();
  expect(reportOf(await run).jobs).toMatchObject([{ outcome: 'ok' }, { outcome: 'failed', exitCode: 3 }]);
  expect(worker.said()).toContain('taking jobs again');
});

test('with no sound worker, a run gives up and names the fault', async () => {
  const c = await cluster();
  const f = fleet(project({ a: { command: 'true' } }));
  await c.worker('small', ['--allow-exec'], { shell: 'ulimit -f 100' });
  const report = reportOf(await f.run(['p', ...c.flags, '--worker-wait', '0', '--json']));
  expect(report).toMatchObject({ exitStatus: 255, jobs: [{ outcome: 'not-started' }] });
  expect(report.errors).toEqual([expect.stringMatching(/has a fault; on small, .*ulimit -f/)]);
});

test('a job that itself breaks its worker each time fails, though it exits with 0', async () => {
  const c = await cluster();
  const f = fleet(project({ a: { command: ': {output}; rm -r data/.workers; touch data/.workers' } }));
  const worker = await c.worker('w', ['--allow-exec']);
  const run = f.run(['p', ...c.flags, '--retries', '1', '--json']);
  for (const times of [1, 2]) {
    await expect.poll(() => worker.said().match(/taking no jobs/g)?.length).toBe(times);
    rmSync(join(worker.home, 'data/.workers'));
  }
  expect(reportOf(await run).jobs).toMatchObject([
    { outcome: 'failed', detail: expect.stringMatching(/^3 times on w/) },
  ]);
});
