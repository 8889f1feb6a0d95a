import { UserError } from '../../../errors/user-error.js';
import { runShortCommand } from '../../../machine/processes/short-command.js';
import { virtualEnvironment } from '../../../machine/python-environment.js';
import type { RunOptions } from '../../../model/runs.js';
import type { Workspace } from '../../../model/workspace.js';
import { type Listing, listingOf } from '../../../store/listing-records.js';
import type { Store } from '../../../store/store.js';
import { standsAlone } from '../../definitions/additions.js';
import { type LoadedProject, loadProject } from '../../definitions/load-project.js';
import { isScrapaiCheckout, SCRAPAI_COMMAND } from '../../definitions/scrapai-checkout.js';

const PROBE_TIMEOUT_MS = 120_000;
const SHARED_LISTING_MS = 60_000;
const UNKNOWN_OPTION_STATUS = 2;

export interface SpiderSource {
  readonly loaded: LoadedProject;
  /** The ScrapAI database that the definitions came from. */
  readonly from: string | undefined;
  /** In a ScrapAI checkout, the command that runs its spiders. */
  readonly scrapaiCommand: string | null;
  /** Of a Scrapy project. */
  readonly listing?: Listing;
  /** Why the listing failed, if that leaves nothing to run. */
  readonly fatalFault?: string | undefined;
  /** Added to the jobs' environment. */
  readonly env: Readonly<Record<string, string>>;
}

/** Our own definitions, and Scrapy's spiders; or those of `--from`; or, in a ScrapAI checkout where we have none, ScrapAI's. */
export async function openSpiderSource(
  workspace: Workspace,
  store: Store,
  project: string,
  options: RunOptions,
  names?: readonly string[],
): Promise<SpiderSource> {
  const maxAgeMs = listingAge(listingOf(store, project), options, names);
  const load = (from: string | undefined): ReturnType<typeof loadProject> =>
    loadProject(workspace, store, project, { from, scrapy: options.scrapy, maxAgeMs });
  const isCheckout = isScrapaiCheckout(workspace.home);
  const own = await load(isCheckout ? undefined : options.from);
  const { catalogue } = own;
  const { listing } = catalogue;
  const ours: SpiderSource = { loaded: own, from: options.from, scrapaiCommand: null, env: {} };
  if (listing && options.from === undefined) {
    const isAsked = (name: string, active?: boolean): boolean => names?.includes(name) ?? active !== false;
    const hasOthers = catalogue.entries.some(
      (entry) => !entry.facts.scrapy && standsAlone(entry) && isAsked(entry.name, entry.facts.active),
    );
    const fatalFault = (maxAgeMs !== Number.POSITIVE_INFINITY && !hasOthers && listing.fault) || undefined;
    // With spiders that are known, the plan goes on far enough to say which of them the run has missed.
    if (fatalFault && !own.spiders.some(({ active }) => active)) throw new UserError(fatalFault);
    return { ...ours, listing, fatalFault, env: virtualEnvironment(workspace.home) };
  }
  if (!isCheckout) return ours;
  if (catalogue.entries.some(standsAlone))
    return options.from === undefined ? ours : { ...ours, loaded: await load(options.from) };

  const from = options.from ?? (process.env.DATABASE_URL || 'scrapai.db');
  const hasCommand = (options.exec ?? own.config.command) !== undefined;
  // With a command, such files may also be the only spiders that the project has.
  const mayStandIn = hasCommand && own.spiders.length > 0 && options.from === undefined;
  const loaded = await load(from).catch((error) =>
    mayStandIn && error instanceof UserError ? null : Promise.reject(error),
  );
  if (!loaded || (mayStandIn && loaded.spiders.length === 0)) return ours;
  // ScrapAI's own fleet script activates .venv, and crontabs rely on that.
  const env = virtualEnvironment(workspace.home);
  const runsScrapai = !options.builtin && !hasCommand;
  return { loaded, from, scrapaiCommand: runsScrapai ? await scrapaiCommand(workspace.home, env) : null, env };
}

/** How old the names of `scrapy list` may be. A burst of starts of one known spider each shares one listing. */
function listingAge(last: Listing | undefined, { exec, scrapy }: RunOptions, names?: readonly string[]): number {
  if (!names || scrapy) return 0;
  if (exec !== undefined) return Number.POSITIVE_INFINITY;
  const known = new Set(last?.fault === null ? last.names : []);
  return names.every((name) => known.has(name)) ? SHARED_LISTING_MS : 0;
}

/** Without --detached, a current ScrapAI queues the crawl and exits at once. Older ones lack the option. */
async function scrapaiCommand(cwd: string, env: Record<string, string>): Promise<string> {
  const line = './scrapai crawl --detached --help';
  const { exitCode, lastErrorLine } = await runShortCommand({ line, cwd, env, timeoutMs: PROBE_TIMEOUT_MS });
  if (exitCode === 0) return `${SCRAPAI_COMMAND} --detached`;
  if (exitCode === UNKNOWN_OPTION_STATUS) return SCRAPAI_COMMAND;
  throw new UserError(`${line} failed (${lastErrorLine || 'no message'}); mend ScrapAI's setup, or use --builtin`);
}
