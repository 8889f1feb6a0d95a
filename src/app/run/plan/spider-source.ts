import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UserError } from '../../../errors/user-error.js';
import { runShortCommand } from '../../../machine/processes/short-command.js';
import type { RunOptions } from '../../../model/runs.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import { type LoadedProject, loadProject } from '../../definitions/load-project.js';

const SCRAPAI_COMMAND = './scrapai crawl {} --project {project}';
const PROBE_TIMEOUT_MS = 120_000;
const UNKNOWN_OPTION_STATUS = 2;

export interface SpiderSource {
  readonly loaded: LoadedProject;
  /** The ScrapAI database that the definitions came from. */
  readonly from: string | undefined;
  /** In a ScrapAI checkout, the command that runs its spiders. */
  readonly scrapaiCommand: string | null;
  /** Added to the jobs' environment. */
  readonly env: Readonly<Record<string, string>>;
}

export function isScrapaiCheckout(folder: string): boolean {
  try {
    accessSync(join(folder, 'scrapai'), constants.X_OK);
    return statSync(join(folder, 'scrapai')).isFile();
  } catch {
    return false;
  }
}

/** Our own definitions; or those of `--from`; or, in a ScrapAI checkout where we have none, ScrapAI's. */
export async function openSpiderSource(
  workspace: Workspace,
  store: Store,
  project: string,
  options: RunOptions,
): Promise<SpiderSource> {
  const load = (from: string | undefined): Promise<LoadedProject> => loadProject(workspace, store, project, { from });
  const own = isScrapaiCheckout(workspace.home) ? await load(undefined) : null;
  if (!own || own.spiders.length > 0) {
    const loaded = own && options.from === undefined ? own : await load(options.from);
    return { loaded, from: options.from, scrapaiCommand: null, env: {} };
  }
  const from = options.from ?? (process.env.DATABASE_URL || 'scrapai.db');
  const loaded = await load(from);
  const env = virtualEnvironment(workspace.home);
  const runsScrapai = !options.builtin && options.exec === undefined && loaded.config.command === undefined;
  return { loaded, from, scrapaiCommand: runsScrapai ? await scrapaiCommand(workspace.home, env) : null, env };
}

/** ScrapAI's own fleet script activates .venv, and crontabs rely on that. */
function virtualEnvironment(home: string): Record<string, string> {
  const folder = join(home, '.venv');
  if (!existsSync(join(folder, 'bin'))) return {};
  return { VIRTUAL_ENV: folder, PATH: [join(folder, 'bin'), process.env.PATH ?? '/usr/bin:/bin'].join(delimiter) };
}

/** Without --detached, a current ScrapAI queues the crawl and exits at once. Older ones lack the option. */
async function scrapaiCommand(cwd: string, env: Record<string, string>): Promise<string> {
  const line = './scrapai crawl --detached --help';
  const { exitCode, lastErrorLine } = await runShortCommand({ line, cwd, env, timeoutMs: PROBE_TIMEOUT_MS });
  if (exitCode === 0) return `${SCRAPAI_COMMAND} --detached`;
  if (exitCode === UNKNOWN_OPTION_STATUS) return SCRAPAI_COMMAND;
  throw new UserError(`${line} failed (${lastErrorLine || 'no message'}); mend ScrapAI's setup, or use --builtin`);
}
