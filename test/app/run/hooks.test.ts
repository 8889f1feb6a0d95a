import { expect, test } from 'vitest';
import { crawlctl } from '../../support/commands.js';
import { fleet, project, reportOf, verdicts } from '../../support/fleet.js';
import { processesOf, testOnLinux } from '../../support/processes.js';

const WRITES = { command: `./job {} && echo '{"n":1}' > {output}` };
const note = (words: string) => `echo "${words}" >> hooked`;
const NAME = '$PARALLEL_CRAWL_SPIDER';
const FACTS = `${NAME} $PARALLEL_CRAWL_OUTCOME:$PARALLEL_CRAWL_REASON:$PARALLEL_CRAWL_ITEMS:$PARALLEL_CRAWL_OUTPUT`;
const ctl = async (f, ...args: string[]) => (await crawlctl(f.home, args)).stdout;
const states = (f) =>
  f.sql('SELECT hook, spider, state FROM hooks ORDER BY 1, 2').map((row) => Object.values(row).join(' '));

test('what beforeRun fetches runs that night, and each hook and job is told what it is about', async () => {
  const hooks = {
    beforeRun: `mv new.json projects/p/spiders; ${note('before $PARALLEL_CRAWL_PROJECT $PARALLEL_CRAWL_RUN')}`,
    afterSpider: `echo loading ${NAME}; ${note(FACTS)}`,
    afterRun: 'cp "$PARALLEL_CRAWL_REPORT" report',
  };
  const command = `echo $PARALLEL_CRAWL_PROJECT $PARALLEL_CRAWL_RUN ${NAME} > seen; ${WRITES.command}`;
  const f = fleet({ ...project(['bad'], { hooks }), 'new.json': { command } });
  await f.run(['p', '--dry-run']);
  await f.finish(['bad'], {}, { limit: 1 });
  expect(f.has('hooked')).toBe(false);

  const report = await f.json(['p', '--halt', 'never', '--retries', '2', '--retry-delay', '0']);
  expect(verdicts(report)).toEqual({ bad: 'exit', new: 'ok' });
  expect(f.lines('seen')).toEqual([`p ${report.run} new`]);
  expect(f.lines('hooked').sort()).toEqual([
    'bad failed:exit::',
    `before p ${report.run}`,
    `new ok::1:${f.home}/${report.jobs[1].output}`,
  ]);
  expect(JSON.parse(f.read('report'))).toMatchObject({ run: report.run, exitStatus: 1, jobs: report.jobs, healthy: 1 });
  expect(await ctl(f, 'logs', 'p', 'new', '--hooks')).toBe('loading new');
  const view = JSON.parse(await ctl(f, 'runs', report.run, '--json'));
  expect(view.hooks.map(({ hook, state }) => `${hook} ${state}`)).toEqual([
    'beforeRun ok',
    'afterSpider ok',
    'afterSpider ok',
    'afterRun ok',
  ]);
});

test('a failed beforeRun stops the run and is notified, and a resume starts with it', async () => {
  const hooks = { beforeRun: '[ -e mended ] || { echo no remote >&2; exit 1; }', afterRun: note('end') };
  const f = fleet(project(['a', 'b'], { hooks, notify: { command: 'cat > told' } }));
  const { exitCode, stderr } = await f.run(['p', 'b']);
  expect(exitCode).toBe(255);
  expect(stderr).toMatch(/no spider was started, because the beforeRun hook failed \(exit code 1: no remote\)/);
  expect(f.read('told')).toContain('no remote');
  expect([f.started(), f.lines('hooked')]).toEqual([[], []]);

  f.write({ mended: '' });
  expect(verdicts(await f.json(['p', '--resume']))).toEqual({ b: 'ok' });
  expect(states(f)).toEqual(['afterRun  ok', 'beforeRun  ok']);
});

test('a tick of --due runs beforeRun only when a spider is due', async () => {
  const f = fleet(project(['a'], { schedule: 'every 1 day', hooks: { beforeRun: note('before') } }));
  await f.run(['p', '--due']);
  await f.run(['p', '--due']);
  expect([f.started(), f.lines('hooked')]).toEqual([['a'], ['before']]);
});

test('failed hooks are warnings everywhere, and --resume-failed runs them again without crawling', async () => {
  const hooks = { afterSpider: '[ -e mended ]', afterRun: '[ -e mended ] || sleep 60', timeout: '1s' };
  const f = fleet(project({ a: WRITES }, { hooks, notify: { command: 'cat > told' } }));
  const { exitCode, stdout } = await f.run(['p', '-q']);
  expect(exitCode).toBe(0);
  for (const text of [stdout, f.read('told'), await ctl(f, 'report')]) {
    expect(text).toMatch(/a +the afterSpider hook failed \(exit code 1\); see crawlctl logs \S+ a --hooks/);
    expect(text).toContain('the afterRun hook failed (still running after 1s, its hooks.timeout)');
  }

  f.write({ mended: '' });
  const again = await f.json(['p', '--resume-failed']);
  expect(again).toMatchObject({ exitStatus: 0, warnings: [], jobs: [{ reason: 'already-done', warnings: [] }] });
  expect(f.started()).toEqual(['a']);
  expect(await ctl(f, 'report')).toBe('p: 1 healthy');
});

test('a spider that is muted for its failing hook stays muted until the hook is mended', async () => {
  const f = fleet(project(['a'], { hooks: { afterSpider: '[ -e mended ]' } }));
  await f.finish(undefined);
  await ctl(f, 'mute', 'p', 'a');
  expect((await f.finish(undefined)).jobs).toMatchObject([{ muted: true, warnings: [{ check: 'hook' }] }]);
  f.write({ mended: '' });
  await f.finish(undefined);
  f.write({ 'projects/p/project.json': { hooks: { afterSpider: 'false' } } });
  expect((await f.finish(undefined)).jobs[0].muted).toBeUndefined();
});

test('afterSpider holds no slot, only so many run at once, and a dependent waits for it in any run', async () => {
  const hooks = { afterSpider: `${note(NAME)}; ./gate ${NAME}`, concurrency: 2 };
  const f = fleet(project({ a: {}, b: {}, c: {}, own: { after: ['a'] }, other: { after: ['a'] }, z: {} }, { hooks }));
  const first = await f.start(['a', 'b', 'c', 'own'], { jobs: '1' });
  await expect
    .poll(() => states(f))
    .toEqual(['afterSpider a running', 'afterSpider b running', 'afterSpider c queued']);
  const second = await f.start(['other', 'z'], { jobs: '1' });
  await expect.poll(() => f.lines('hooked')).toContain('z');
  expect(f.started()).toEqual(['a', 'b', 'c', 'z']);
  f.release('all');
  expect(verdicts(await first.finished).own).toBe('ok');
  expect(verdicts(await second.finished).other).toBe('ok');
});

testOnLinux('a crash ends the hooks, and a resume runs those that it cut off and no other', async () => {
  const afterSpider = `${note(NAME)}; [ ${NAME} = a ] || { setsid sleep 60 & ./gate ${NAME}; }`;
  const hooks = { beforeRun: `${note('before')}; ./gate before`, afterSpider, afterRun: note('end') };
  const f = fleet(project(['a', 'b'], { hooks }));
  async function crash(args: string[], when: string[]) {
    const run = f.run(['p', ...args]);
    await expect.poll(() => f.lines('hooked').length > 0 && states(f)).toEqual(when);
    await expect.poll(() => f.lines('hooked').length).toBe(when.length);
    run.kill('SIGKILL');
    await run;
    await expect.poll(() => processesOf(f.home)).toEqual([]);
  }
  await crash([], ['beforeRun  running']);
  f.release('before');
  await crash(['--resume'], ['afterRun  queued', 'afterSpider a ok', 'afterSpider b running', 'beforeRun  ok']);
  f.release('all');
  expect(await f.json(['p', '--resume'])).toMatchObject({ status: 'finished', exitStatus: 0 });
  await f.run(['p', '--resume']);
  expect(f.lines('hooked').sort()).toEqual(['a', 'b', 'b', 'before', 'before', 'end']);
  expect(f.started().sort()).toEqual(['a', 'b']);
});

testOnLinux.each(['beforeRun', 'afterSpider', 'afterRun'])('a cancel ends a run that is in its %s', async (hook) => {
  const f = fleet(project(['a'], { hooks: { [hook]: `setsid sleep 60 & ${note('in')}; sleep 60` } }));
  const run = f.run(['p', '--json']);
  await f.announced('hooked');
  await ctl(f, 'cancel', 'p');
  const report = reportOf(await run);
  expect(report).toMatchObject({ status: 'interrupted', exitStatus: 143 });
  expect(report.warnings[0].message).toMatch(/did not finish \(cancelled by the operator\); to run it: .*--resume/);
  expect(processesOf(f.home)).toEqual([]);
});

test('the deadline stops a hook and leaves time for afterRun, and the next night loads the file that was left', async () => {
  const hooks = { afterSpider: `./gate a; ${note('$PARALLEL_CRAWL_RUN')}`, afterRun: 'true' };
  const f = fleet(project(['a'], { hooks }));
  const cut = await f.finish(undefined, { until: '3s' });
  expect(cut).toMatchObject({ status: 'finished', exitStatus: 0 });
  expect(cut.warnings[0].message).toMatch(/afterSpider hook of a did not finish \(it was stopped to end by/);
  const { hooks: planned } = await f.plan(undefined, { until: '8h' });
  expect(planned.until - planned.jobsUntil).toBe(120_000);

  f.release('all');
  const next = await f.finish(undefined);
  expect(f.lines('hooked')).toEqual([cut.run, next.run]);
});

test('a crawl that was published just as its supervisor died gets its hook from the next run', async () => {
  const f = fleet(project({ a: WRITES }, { hooks: { afterSpider: note(`$PARALLEL_CRAWL_RUN ${FACTS}`) } }));
  const { run } = await f.finish(undefined);
  const [owed] = f.lines('hooked');
  f.write({ hooked: '', [`logs/p/${run}/joblog.tsv`]: '' });
  for (const table of ['hooks', 'standings']) f.sql(`DELETE FROM ${table}`);
  f.sql("UPDATE jobs SET state = 'running', outcome = NULL");
  f.sql("UPDATE runs SET status = 'running'");
  const next = await f.finish(undefined);
  expect(f.lines('hooked')).toEqual([owed, expect.stringContaining(next.run)]);
});

test('accept runs afterSpider again with the published file, even from within that hook', async () => {
  const f = fleet(
    project({ a: { ...WRITES, safetyChecks: { minItems: 2 } } }, { hooks: { afterSpider: note(FACTS) } }),
  );
  await f.finish(undefined);
  const { accepted } = JSON.parse(await ctl(f, 'accept', 'p', 'a', '--json'));
  expect(accepted).toMatchObject([{ published: true, hook: 'ok' }]);
  expect(f.lines('hooked')).toEqual(['a failed:held:1:', `a ok::1:${f.home}/${accepted[0].output}`]);

  const accept = `${process.execPath} ${process.cwd()}/bin/crawlctl accept p a`;
  f.write({ 'projects/p/project.json': { hooks: { afterSpider: `[ $PARALLEL_CRAWL_OUTCOME = ok ] || ${accept}` } } });
  await f.finish(undefined);
  expect(states(f)).toEqual(Array(4).fill('afterSpider a ok'));
});
