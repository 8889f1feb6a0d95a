import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startRun } from '../../src/app/run/execute/start-run.js';
import { planRun } from '../../src/app/run/plan/plan-run.js';
import { parallelCrawl } from './commands.js';
import { runSql, workspaceIn } from './databases.js';
import { scratch, writeFiles } from './scratch.js';

/** Waits for `release`. It gives up once the test's folder is gone, so that a failed test leaves nothing running. */
const GATE = `#!/bin/sh
until [ -e "go/$1" ] || [ -e go/all ] || [ ! -e gate ]; do sleep 0.05; done
`;

/** Announces itself. Then slow* waits for `release`, and bad* fails until a file called `mended` exists. */
const JOB = `#!/bin/sh
echo $$ > "$1.pid"
echo "$1" >> started
case $1 in slow*) ./gate "$1" ;; esac
case $1 in *bad*) [ -e mended ] || { echo "$1 broke" >&2; exit 3; } ;; esac
`;

/** Project `p`, whose spiders all run ./job. */
export function project(spiders: string[] | Record<string, object>, config = {}) {
  const entries = Array.isArray(spiders) ? spiders.map((name) => [name, {}]) : Object.entries(spiders);
  return {
    'projects/p/project.json': config,
    ...Object.fromEntries(
      entries.map(([name, own]) => [`projects/p/spiders/${name}.json`, { command: './job {}', ...own }]),
    ),
  };
}

/** Each spider's reason, or `ok`. */
export const verdicts = (report) => Object.fromEntries(report.jobs.map((job) => [job.spider, job.reason ?? 'ok']));

export const reportOf = (result) => JSON.parse(result.stdout);

export function rowsOf(jobLog: string) {
  const [, ...rows] = jobLog.trimEnd().split('\n');
  return rows.map((row) => row.split('\t'));
}

/** A scratch workspace with ./job and ./gate in it, and the ways to run and watch a fleet there. */
export function fleet(files = {}) {
  const home = scratch({ gate: GATE, job: JOB, ...files });
  const has = (file: string) => existsSync(join(home, file));
  const read = (file: string) => (has(file) ? readFileSync(join(home, file), 'utf8') : '');
  const lines = (file: string) => read(file).split('\n').slice(0, -1);
  const run = (args: string[], options = {}) => parallelCrawl(home, args, options);

  /** In this process, which saves starting Node. Our own crawler needs `run`. */
  async function start(names: string[] | undefined, options = {}, request = {}) {
    const { workspace, store } = workspaceIn(home);
    const plan = await planRun(workspace, store, { project: 'p', names, options, ...request });
    const events = [];
    const event = (happened) => events.push({ ...happened, at: performance.now() });
    const live = await startRun(workspace, store, plan, { event, linesOf: () => () => undefined });
    onTestFinished(async () => {
      live.interrupt('SIGTERM');
      live.kill();
      await live.finished;
    });
    const running = () => live.progress().running.map(({ spider }) => spider);
    const notices = () => events.flatMap(({ message }) => message ?? []).join('\n');
    return { ...live, events, running, notices };
  }

  return {
    home,
    has,
    read,
    lines,
    run,
    start,
    write: (more) => writeFiles(home, more),
    json: async (args: string[], options = {}) => reportOf(await run([...args, '--json'], options)),
    finish: async (names: string[] | undefined, options = {}, request = {}) =>
      (await start(names, options, request)).finished,
    plan(names: string[] | undefined, options = {}, request = {}) {
      const { workspace, store } = workspaceIn(home);
      return planRun(workspace, store, { project: 'p', names, options, ...request });
    },
    started: () => lines('started'),
    untilStarted: (...names: string[]) => expect.poll(() => lines('started')).toEqual(expect.arrayContaining(names)),
    /** The first line of a file, once a child has written it. */
    async announced(file: string) {
      await expect.poll(() => lines(file)).not.toEqual([]);
      return lines(file)[0];
    },
    release: (...names: string[]) => writeFiles(home, Object.fromEntries(names.map((name) => [`go/${name}`, '']))),
    jobLogs: () => readdirSync(join(home, 'logs/p')).map((id) => read(`logs/p/${id}/joblog.tsv`)),
    items: (spider: string, name = 'p') => lines(`data/${name}/${spider}/latest.jsonl`).map((line) => JSON.parse(line)),
    sql: (query: string) => runSql(join(home, 'data/parallel-crawl.db'), query),
  };
}
