// CHAOS_ROUNDS=200 runs more rounds. Round N takes its choices from the seed CHAOS_SEED + N.
// The same variables steer the kills during deliveries, in ../delivery/stores.test.ts.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { itemPaths, site, spider, titles } from '../../crawl/sample-site.js';
import { fleet, project, rowsOf } from '../../support/fleet.js';
import { killIfAlive, processesOf, testOnLinux } from '../../support/processes.js';

const FIRST_SEED = Number(process.env.CHAOS_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.CHAOS_ROUNDS ?? 3) }, (_, round) => FIRST_SEED + round);
const COMMANDS = ['a', 'b', 'c', 'd', 'e', 'stubborn'];
const SPIDERS = [...COMMANDS, 'builtin'].sort();
const AFTER = { d: ['a'], e: ['d', 'b'] };
const OPTIONS = ['-j', '3', '--grace', '0.2', '--halt', 'never', '--joblog', '+shared.log'];

// The lock is held until the last descendant is dead, so a copy that starts beside any survivor is caught.
const SPIDER = `#!/bin/sh
exec 9> "$1.lock"
flock -n 9 || echo "$1" >> overlaps
[ "$1" = stubborn ] && trap '' TERM
setsid sleep 60 &
echo "$1" >> started
echo "crawl $PARALLEL_CRAWL_RUN $1" >> order
echo '{"n":1}' >> "$2"
sleep 0.25 || exit
echo '{"n":2}' >> "$2"
`;

const HOOK = `#!/bin/sh
name=$PARALLEL_CRAWL_HOOK.$PARALLEL_CRAWL_SPIDER
exec 9> "$name.lock"
flock -n 9 || echo "$name" >> overlaps
setsid sleep 60 &
sleep 0.1 || exit
[ "$PARALLEL_CRAWL_OUTCOME" != ok ] || [ -s "$PARALLEL_CRAWL_OUTPUT" ] || echo "$name" >> unpublished
echo "$PARALLEL_CRAWL_HOOK $PARALLEL_CRAWL_RUN $PARALLEL_CRAWL_SPIDER" >> order
`;
const HOOKS = { beforeRun: './hook', afterSpider: './hook', afterRun: './hook' };

const step = fc.record({
  args: fc.oneof(fc.constantFrom([], ['--resume'], ['--resume-failed']), fc.subarray(SPIDERS, { minLength: 2 })),
  deadline: fc.constantFrom([], [], ['--until', '1.5s']),
  // Counted in crawls and hooks, so that a slow machine does not spend every kill on the start of Node.
  afterEvents: fc.nat(3),
  afterMs: fc.nat(250),
  victims: fc.constantFrom('supervisor', 'supervisor', 'supervisor and watchdogs', 'children'),
  pick: fc.nat(1000),
});

testOnLinux.each(SEEDS)(
  'random kills among overlapping runs lose, double and leave nothing (seed %i)',
  async (seed) => {
    const { url } = await site(12, () => sleep(20));
    const f = fleet({
      ...project(
        Object.fromEntries(COMMANDS.map((name) => [name, { command: './spider {} {output}', after: AFTER[name] }])),
        { hooks: HOOKS },
      ),
      'projects/p/spiders/builtin.json': spider(url, {}, 'builtin'),
      spider: SPIDER,
      hook: HOOK,
    });
    const runs = [f.run(['p', ...OPTIONS])];
    await f.announced('started');
    const [{ id: first }] = f.sql('SELECT id FROM runs');

    for (const { args, deadline, afterEvents, afterMs, victims, pick } of fc.sample(fc.noBias(step), {
      seed,
      numRuns: 3,
    })) {
      runs.push(f.run(['p', ...args, ...deadline, ...OPTIONS]));
      const isLive = (run) => run.exitCode === null && run.signalCode === null;
      const events = f.lines('order').length + afterEvents;
      await expect.poll(() => f.lines('order').length >= events || !runs.some(isLive), { interval: 10 }).toBe(true);
      await sleep(afterMs);
      const others = processesOf(f.home).filter(({ pid }) => !runs.some((run) => run.pid === pid));
      const live = runs.filter(isLive);
      if (victims === 'children') {
        for (const { pid, watchdog } of others) if (!watchdog && (pid + pick) % 3 === 0) killIfAlive(pid);
        continue;
      }
      if (victims !== 'supervisor') for (const { pid, watchdog } of others) if (watchdog) killIfAlive(pid);
      live[pick % live.length]?.kill('SIGKILL');
    }
    for (const { exitCode, signal, stderr } of await Promise.all(runs)) {
      if (!signal && !stderr.includes('the beforeRun hook failed'))
        expect(exitCode, stderr).toBeLessThanOrEqual(SPIDERS.length);
    }

    // A resume keeps a deadline that still lies ahead, and would be cut short by it.
    const deadlines = f
      .sql('SELECT options FROM runs')
      .map(({ options }) => Date.parse(JSON.parse(options).until) || 0);
    await expect.poll(() => Date.now()).toBeGreaterThan(Math.max(...deadlines));
    const succeededHooks = () => f.sql("SELECT * FROM hooks WHERE state = 'ok'");
    const finishedHooks = succeededHooks();
    const unfinished = () => f.sql("SELECT id FROM runs WHERE status = 'running' OR unfinished > 0");
    for (let left = runs.length + 1; left > 0 && unfinished().length > 0; left -= 1) {
      const { exitCode, stdout, stderr } = await f.run(['p', '--resume']);
      expect(exitCode, stdout + stderr).toBe(0);
    }
    expect((await f.run(['p', '--resume-failed', '--run', first])).exitCode).toBe(0);
    for (const { run } of f.sql("SELECT DISTINCT run FROM hooks WHERE state = 'failed' AND spider IS NOT NULL")) {
      expect((await f.run(['p', '--resume-failed', '--run', run])).exitCode).toBe(0);
    }

    expect(succeededHooks()).toEqual(expect.arrayContaining(finishedHooks));
    expect(f.lines('unpublished')).toEqual([]);
    const order = f.lines('order');
    for (const { run, spider: name } of f.sql("SELECT run, spider FROM jobs WHERE outcome = 'ok'")) {
      const crawled = order.lastIndexOf(`crawl ${run} ${name}`);
      const loaded = order.indexOf(`afterSpider ${run} ${name}`, crawled + 1);
      expect(loaded, `the hook of ${name} in ${run}`).toBeGreaterThan(crawled);
      expect(order.slice(0, loaded)).toContain(`beforeRun ${run} `);
      // A hook that was killed has ended too, and holds nobody back.
      if (name === 'builtin' || f.read(`logs/p/${run}/run.log`).includes(`hook of ${name} failed`)) continue;
      for (const [later, after] of Object.entries(AFTER)) {
        if (after.includes(name)) expect(order.slice(crawled, loaded)).not.toContain(`crawl ${run} ${later}`);
      }
    }
    expect(order).toContain(`afterRun ${first} `);
    expect(unfinished()).toEqual([]);
    expect(f.lines('overlaps')).toEqual([]);
    await expect.poll(() => processesOf(f.home)).toEqual([]);
    for (const name of COMMANDS) expect(f.items(name)).toEqual([{ n: 1 }, { n: 2 }]);
    expect(titles(f.items('builtin'))).toEqual(itemPaths(12).sort());

    const succeeded = f.sql('SELECT spider FROM standings WHERE lastOkAt IS NOT NULL ORDER BY spider');
    expect(succeeded.map((row) => row.spider)).toEqual(SPIDERS);
    expect(f.sql('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
    expect(f.sql('SELECT * FROM claims')).toEqual([]);
    expect(f.sql("SELECT * FROM jobs WHERE state != 'done'")).toEqual([]);
    expect(f.sql("SELECT spider FROM attempts WHERE outcome = 'ok' GROUP BY run, spider HAVING count(*) > 1")).toEqual(
      [],
    );
    for (const jobLog of [f.read('shared.log'), ...f.jobLogs().filter(Boolean)]) {
      expect(jobLog).toMatch(/^Seq\t.*\n(\d+\t:\t[\d.]+\t *[\d.]+\t0\t\d+\t-?\d+\t\d+\t[^\t\n]+\n)*$/);
    }
    const ownRows = f.jobLogs().filter(Boolean).flatMap(rowsOf);
    const logged = ownRows.filter((row) => row[6] === '0');
    expect([...new Set(logged.map((row) => /(?:spider|crawl p) (\w+)/.exec(row[8])[1]))].sort()).toEqual(SPIDERS);
    // A row goes to the run's own log first, and a kill may fall between the two writes.
    const shared = new Set(rowsOf(f.read('shared.log')).map(String));
    const unshared = ownRows.filter((row) => !shared.has(String(row)));
    expect(unshared.length, String(unshared)).toBeLessThanOrEqual(runs.filter((run) => run.signalCode).length);
  },
);
