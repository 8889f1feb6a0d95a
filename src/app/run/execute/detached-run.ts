import { setTimeout as sleep } from 'node:timers/promises';
import { builtProgram } from '../../../machine/processes/built-programs.js';
import { startDetached } from '../../../machine/processes/detached-program.js';
import { flagOf, type GivenOptions, OPTION_KEYS, RUN_OPTIONS } from '../../../model/run-options.js';
import type { Workspace } from '../../../model/workspace.js';
import { runOfProcess } from '../../../store/run-records.js';
import type { Store } from '../../../store/store.js';
import { checkedName } from '../../../text/names.js';

const POLL_MS = 25;
const START_WITHIN_MS = 120_000;
/** Each costs a Node process, so further starts wait their turn. */
const MAX_STARTING = 4;

export interface DetachedRunRequest extends GivenOptions {
  readonly project: string;
  /** By default, all that are active. */
  readonly spiders?: readonly string[];
}

export type DetachedStart =
  | { readonly run: string }
  /** `idle` is no fault: there was nothing to do. */
  | { readonly run: null; readonly reason: string; readonly idle: boolean };

/** Values follow `=` or `--`, and spiders come on standard input, so that no name can be read as a flag. */
function argumentsOf(home: string, { project, spiders, ...options }: DetachedRunRequest): string[] {
  const given: GivenOptions = { ...options, yes: true, quiet: true, argFile: spiders && ['-'] };
  const flags = OPTION_KEYS.flatMap((key) =>
    [given[key] ?? []].flat().flatMap((value) => {
      if (value === false) return RUN_OPTIONS[key].noHelp ? flagOf(key).replace('--', '--no-') : [];
      return value === true ? flagOf(key) : `${flagOf(key)}=${value}`;
    }),
  );
  return [`--home=${home}`, ...flags, '--', checkedName('project', project)];
}

export function whyIdle({ project, due, run, resumeFailed }: DetachedRunRequest): string {
  if (run) return `nothing is left of run ${run}${resumeFailed ? '' : ', unless what failed is run again'}`;
  return due ? `no spider of ${project} is due` : `${project} has nothing to run`;
}

let starting = 0;

/**
 * Starts a `parallel-crawl` process that outlives this one, and resolves once its run is on record or it has given
 * up. Throws a UserError for what is not a name.
 */
export async function startDetachedRun(
  workspace: Workspace,
  store: Store,
  request: DetachedRunRequest,
): Promise<DetachedStart> {
  while (starting >= MAX_STARTING) await sleep(POLL_MS);
  starting += 1;
  try {
    return await start(workspace, store, request);
  } finally {
    starting -= 1;
  }
}

async function start(workspace: Workspace, store: Store, request: DetachedRunRequest): Promise<DetachedStart> {
  const since = Date.now();
  const { pid, ended } = startDetached({
    file: builtProgram('parallel-crawl'),
    args: argumentsOf(workspace.home, request),
    input: (request.spiders ?? []).map((name) => `${checkedName('spider', name)}\n`).join(''),
    cwd: workspace.home,
    // Empty rather than absent, or the workspace's .env would put it back.
    env: { ...process.env, PARALLEL_CRAWL_API_KEY: '' },
    scratchDir: workspace.dataDir,
  });
  while (Date.now() - since < START_WITHIN_MS) {
    const end = await Promise.race([ended, sleep(POLL_MS)]);
    const run = pid && runOfProcess(store, request.project.trim(), pid, since);
    if (run) return { run };
    if (end?.exitCode === 0) return { run: null, reason: whyIdle(request), idle: true };
    if (end) {
      const reason = end.lastLine.replace(/^parallel-crawl: /, '') || 'parallel-crawl was killed as it started';
      return { run: null, reason, idle: false };
    }
  }
  return { run: null, reason: `process ${pid} has yet to begin its run; see crawlctl status`, idle: false };
}
