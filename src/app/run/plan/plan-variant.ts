// A run with other arguments or another command is a trial: it replaces nothing, and leaves no mark on history.
import { withNamePlaced } from '../../../fleet/command-template.js';
import { type CountedRun, isUsualCommand, NEXT_NIGHT_MS } from '../../../fleet/policy/usual-command.js';
import type { RunOptions, Variant } from '../../../model/runs.js';
import { spiderHealthOf } from '../../../store/health-records.js';
import { liveJobsOf } from '../../../store/live-jobs.js';
import { countJobs, findRuns, runById } from '../../../store/run-records.js';
import type { Store } from '../../../store/store.js';
import { parseArguments } from '../../../text/spider-arguments.js';
import type { JobSources } from './job-maker.js';
import type { Member } from './selection.js';

const WHY: Record<Variant, string> = {
  arguments: 'to crawl with these every night, put them under "args" in the definition',
  command: 'to make it the nightly one, give it as "command" in project.json or the definition',
};

/** The options of a new run, with how it differs from these spiders' nightly one, if it does. */
export function withVariant(store: Store, sources: JobSources, members: readonly Member[]): RunOptions {
  const variant = variantOf(
    store,
    sources,
    members.map(({ name }) => name),
  );
  return variant ? { ...sources.options, variant } : sources.options;
}

function variantOf(store: Store, sources: JobSources, names: readonly string[]): Variant | undefined {
  const { project, options, summaries, source } = sources;
  const given = Object.entries(parseArguments(options.arg));
  const hasOtherArguments = (name: string): boolean => {
    const { args = {} } = source.loaded.inputsOf(name);
    return given.some(([key, value]) => args[key] !== value);
  };
  if (given.length > 0 && names.some(hasOtherArguments)) return 'arguments';
  if (options.exec === undefined || options.due) return undefined;

  const exec = withNamePlaced(options.exec);
  const runs = new Map<string, CountedRun[]>();
  const runsOf = (id: string): CountedRun[] => {
    if (!runs.has(id)) runs.set(id, countedRun(store, id));
    return runs.get(id) ?? [];
  };
  const asked = { exec, spiders: names.length, byHand: options.byHand };
  const triedAt = triedOnEarlierNight(store, project, exec);
  const unusual = names.filter((name) => {
    const summary = summaries.get(name);
    const health = spiderHealthOf(store, project, name);
    const { config } = source.loaded;
    const isOnlyRemembered = summary?.scrapy && !config.scrapy;
    return !isUsualCommand(asked, {
      written: isOnlyRemembered ? null : (summary?.command ?? config.command ?? null),
      live: liveJobsOf(store, project, name).flatMap(({ run }) => runsOf(run))[0],
      past: health?.recent.flatMap(({ run }) => runsOf(run)) ?? [],
      idleMs: Date.now() - (health?.lastEndedAt ?? 0),
      wasTried: triedAt > (health?.lastEndedAt ?? 0),
    });
  });
  // One spider with a command of its own must not turn a whole night into a trial.
  return unusual.length > 0 && unusual.length * 2 >= names.length ? 'command' : undefined;
}

/** When the latest such unattended trial began, or 0. */
function triedOnEarlierNight(store: Store, project: string, exec: string): number {
  const tried = findRuns(store, { project }).find((run) => {
    if (!run.trial || run.startedAt > Date.now() - NEXT_NIGHT_MS) return false;
    const options: RunOptions = JSON.parse(run.options);
    return options.variant === 'command' && !options.byHand && withNamePlaced(options.exec ?? '') === exec;
  });
  return tried?.startedAt ?? 0;
}

/** None for a run that has been pruned. */
function countedRun(store: Store, id: string): CountedRun[] {
  const run = runById(store, id);
  if (!run) return [];
  const { exec, byHand }: RunOptions = JSON.parse(run.options);
  const { tally, open } = countJobs(store, id);
  const spiders = Object.values(tally).reduce((sum, count) => sum + count, open);
  return [{ exec: exec === undefined ? null : withNamePlaced(exec), spiders, byHand }];
}

/** Even under `-q`, since a crontab line that publishes nothing must not go unnoticed. */
export function variantWarnings({ variant }: RunOptions): string[] {
  const what = variant === 'command' ? 'another command' : 'other arguments';
  return variant ? [`this run has ${what}, so it is a trial and publishes nothing; ${WHY[variant]}`] : [];
}
