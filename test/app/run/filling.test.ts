import { renameSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MachineGauge } from '../../../src/machine/resources/machine-gauge.js';
import { fleet, verdicts } from '../../support/fleet.js';

const MB = 2 ** 20;
const slowOnes = (count) => Array.from({ length: count }, (_, index) => `slow${index}`);

/** A container of 2 GB whose use the test sets, and whose idle CPU it sets too: the real one is busy with tests. */
function machine(f) {
  const state = { idleCores: 0 };
  const use = (megabytes) => {
    f.write({ 'cgroup/next': String(megabytes * MB) });
    renameSync(`${f.home}/cgroup/next`, `${f.home}/cgroup/memory.current`);
  };
  f.write({ 'cgroup/memory.max': String(2048 * MB) });
  use(0);
  vi.stubEnv('PARALLEL_CRAWL_CGROUP_DIR', `${f.home}/cgroup`);
  vi.spyOn(MachineGauge.prototype, 'idleCores').mockImplementation(function () {
    return state.idleCores * this.cores;
  });
  const readings = vi.spyOn(MachineGauge.prototype, 'memory');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });
  const measuredAgain = () =>
    expect.poll(() => readings.mock.calls.length).toBeGreaterThan(readings.mock.calls.length + 2);
  return { state, use, measuredAgain };
}

/** Holds this many megabytes until it is released. */
const hog = (megabytes) =>
  `"${process.execPath}" -e 'const held = Buffer.alloc(${megabytes} << 20, 1); child_process.execSync("./gate {}")'`;

test('-j auto ramps past the formula while the CPU is idle, and backs off when it is not', async () => {
  const f = fleet({ 'projects/p/project.json': { budget: { regularMb: 5 } } });
  const { state, measuredAgain } = machine(f);
  const run = await f.start(slowOnes(60), { exec: 'exec sleep 60 # {}', jobs: 'auto', cores: 2 });
  await measuredAgain();
  expect(run.running()).toHaveLength(2);
  state.idleCores = 0.5;
  await expect.poll(() => run.running().length).toBeGreaterThan(2);
  state.idleCores = 0;
  await measuredAgain();
  const held = run.running().length;
  await measuredAgain();
  expect(run.running()).toHaveLength(held);
  state.idleCores = 1;
  await expect.poll(() => run.running().length).toBeGreaterThan(20);
});

test("-j auto counts on each spider's recorded peak", async () => {
  const f = fleet();
  const { state, measuredAgain } = machine(f);
  state.idleCores = 1;
  await f.finish(slowOnes(6), { exec: 'true' });
  f.sql('UPDATE standings SET peakMemoryMb = 400');
  const run = await f.start(slowOnes(6), { exec: './job', jobs: 'auto', cores: 2 });
  await expect.poll(run.running).toHaveLength(3);
  await measuredAgain();
  expect(run.running()).toHaveLength(3);
});

test("no more jobs start than the container's limit on threads has room for", async () => {
  const f = fleet({ 'cgroup/pids.max': '60', 'cgroup/pids.current': '12' });
  const { measuredAgain } = machine(f);
  const run = await f.start(slowOnes(6), { exec: './job', jobs: 6 });
  await expect.poll(run.notices).toContain('pids.max 60');
  await measuredAgain();
  expect(run.running()).toHaveLength(4);
});

test('starts wait while memory is short, though one job always runs', async () => {
  const f = fleet();
  const { use, measuredAgain } = machine(f);
  use(2040);
  const run = await f.start(slowOnes(3), { exec: './job', jobs: 3 });
  await measuredAgain();
  expect([run.running(), run.notices()]).toEqual([['slow0'], expect.stringContaining('Memory is short')]);
  use(100);
  await expect.poll(run.running).toHaveLength(3);
});

test('a first wave is no larger than the recorded peaks allow', async () => {
  const f = fleet();
  machine(f);
  await f.finish(slowOnes(6), { exec: 'true' });
  f.sql('UPDATE standings SET peakMemoryMb = 600');
  const run = await f.start(slowOnes(6), { exec: './job', jobs: 6 });
  await expect.poll(run.notices).toContain('Memory is short');
  expect(run.running()).toHaveLength(2);
});

test('--memory caps what the jobs may use together', async () => {
  const f = fleet({ 'projects/p/project.json': { budget: { regularMb: 10 } } });
  const run = await f.start(['a', 'b'], { exec: hog(110), jobs: 2, memory: '250M' });
  await expect.poll(run.notices).toMatch(/stopping b/);
  f.release('all');
  expect(verdicts(await run.finished)).toEqual({ a: 'ok', b: 'ok' });
});

test('a grandchild that passes --max-memory ends its own job alone', async () => {
  const f = fleet();
  const exec = `case {} in big) (${hog(120)}; :) & wait;; *) ./job {};; esac`;
  const run = await f.start(['big', 'slow'], { exec, jobs: 2, maxMemory: '100M', halt: 'never', retries: 2 });
  await expect.poll(() => run.progress().failed).toBe(1);
  f.release('slow');
  const { jobs } = await run.finished;
  expect(jobs).toMatchObject([{ reason: 'memory', attempts: 1 }, { outcome: 'ok' }]);
  expect(jobs[0].peakMemoryMb).toBeGreaterThan(100);
});
