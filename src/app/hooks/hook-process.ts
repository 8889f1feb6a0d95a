import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { errorMessage } from '../../errors/user-error.js';
import { JobOutput } from '../../fleet/job-output.js';
import { type LaunchedJob, WATCH_MS } from '../../fleet/launcher.js';
import { LocalJob } from '../../fleet/local-job.js';
import { forwardOutput } from '../../fleet/local-launcher.js';
import { SpiderLog } from '../../fleet/spider-log.js';
import { systemClock as clock } from '../../machine/clock.js';
import type { ProcessKeeper } from '../../machine/processes/process-keeper.js';
import { type HookFacts, type HooksConfig, runVariables } from '../../model/hooks.js';
import { hookLogFile, runLogDir, type Workspace } from '../../model/workspace.js';
import type { HookRow } from '../../store/tables.js';
import { parseDuration } from '../../text/duration.js';

const DEFAULT_TIMEOUT = '1h';

export interface HookSetting {
  readonly workspace: Workspace;
  readonly config: HooksConfig;
  readonly keeper: ProcessKeeper;
  logFault(message: string): void;
}

export function reportFileOf(workspace: Workspace, { project, run }: Pick<HookRow, 'project' | 'run'>): string {
  return resolve(runLogDir(workspace, project, run), 'hooks', 'report.json');
}

/** One that does not apply is taken out, since the run itself may have been started by a hook. */
function variablesOf(workspace: Workspace, row: HookRow): Record<string, string | undefined> {
  const facts: HookFacts | undefined = JSON.parse(row.facts) ?? undefined;
  return {
    ...runVariables(row),
    PARALLEL_CRAWL_HOOK: row.hook,
    PARALLEL_CRAWL_OUTCOME: facts?.outcome,
    PARALLEL_CRAWL_REASON: facts && (facts.reason ?? ''),
    PARALLEL_CRAWL_ITEMS: facts && String(facts.items ?? ''),
    PARALLEL_CRAWL_OUTPUT: facts && (facts.output === null ? '' : resolve(workspace.home, facts.output)),
    PARALLEL_CRAWL_REPORT: row.hook === 'afterRun' ? reportFileOf(workspace, row) : undefined,
  };
}

/** Whether this process was started by that same hook, as by an `afterSpider` that calls `crawlctl accept`. */
export function isInside({ project, hook, spider }: HookRow, env: NodeJS.ProcessEnv = process.env): boolean {
  const isSameSpider = (env.PARALLEL_CRAWL_SPIDER ?? null) === spider;
  return env.PARALLEL_CRAWL_HOOK === hook && env.PARALLEL_CRAWL_PROJECT === project && isSameSpider;
}

/** Starts a hook as a job is started: in the keeper's journal, with a log and a time limit. Throws if it cannot. */
export function launchHook({ workspace, config, keeper, logFault }: HookSetting, row: HookRow): LaunchedJob {
  const file = hookLogFile(runLogDir(workspace, row.project, row.run), row.hook, row.spider);
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    logFault(errorMessage(error));
  }
  const child = keeper.spawn({
    file: '/bin/sh',
    args: ['-c', config[row.hook] ?? ''],
    cwd: workspace.home,
    env: { ...process.env, ...variablesOf(workspace, row) },
    converses: false,
  });
  const output = new JobOutput(new SpiderLog(file, logFault), () => undefined, 'command');
  forwardOutput(child.outputs[0], 'stdout', output);
  forwardOutput(child.outputs[1], 'stderr', output);
  const timeoutSeconds = parseDuration(config.timeout ?? DEFAULT_TIMEOUT, 'hooks.timeout');
  const limits = { timeoutSeconds, stallSeconds: 0, maxMemoryMb: 0 };
  const parts = { child, output, limits, clock, watchMs: WATCH_MS, control(): void {} };
  const launched = new LocalJob({ spider: row.spider ?? row.hook }, parts);
  // Measuring is also how a descendant is found before it strays.
  const timer = setInterval(() => {
    try {
      launched.watch(child.memoryMb(keeper.snapshot()));
    } catch {
      launched.watch(null);
    }
  }, WATCH_MS);
  const stopWatching = (): void => clearInterval(timer);
  child.ended.then(stopWatching, stopWatching);
  return launched;
}
