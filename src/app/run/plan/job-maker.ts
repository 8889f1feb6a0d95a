import { join } from 'node:path';
import { errorMessage } from '../../../errors/user-error.js';
import {
  BUILTIN_TEMPLATE,
  loggedCommand,
  renderCommand,
  withArguments,
  withNamePlaced,
} from '../../../fleet/command-template.js';
import {
  argumentWords,
  type JobInputs,
  jobVariables,
  resolveVariables,
  shownArgumentWords,
} from '../../../fleet/job-inputs.js';
import { NAME_SLOT } from '../../../fleet/job-log-spiders.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import type { Budget, SpiderLimits } from '../../../model/project.js';
import type { RunOptions } from '../../../model/runs.js';
import { spiderDataDir, type Workspace } from '../../../model/workspace.js';
import type { PlanningFacts } from '../../../store/health-records.js';
import { isValidName, NAME_RULE } from '../../../text/names.js';
import { parseArguments } from '../../../text/spider-arguments.js';
import { listed } from '../../../text/wording.js';
import { unknownSpider } from '../../definitions/catalogue.js';
import type { Member, Summaries } from './selection.js';
import type { SpiderSource } from './spider-source.js';

/** A spider's last peak is a fair guide to its next, not a ceiling. */
const PEAK_MARGIN = 1.2;
const NO_NAMES: readonly string[] = [];

export interface JobSources {
  readonly workspace: Workspace;
  readonly project: string;
  readonly source: SpiderSource;
  readonly summaries: Summaries;
  readonly history: ReadonlyMap<string, PlanningFacts>;
  readonly options: RunOptions;
  readonly budget: Budget;
  readonly timeoutSeconds: number;
  /** Null on a cluster, where each worker has its own. */
  readonly env: NodeJS.ProcessEnv | null;
}

/**
 * What `{output}` stands for. Scrapy picks its format by the extension. What a failed variant leaves must not join a
 * nightly crawl, unless the command is incremental and may never give those items again.
 */
export function commandOutputFile(
  workspace: Workspace,
  project: string,
  { spider, incremental }: Pick<FleetJob, 'spider' | 'incremental'>,
  { variant }: RunOptions,
): string {
  const folder = variant && !incremental ? join('trials', 'unfinished') : 'unfinished';
  return join(spiderDataDir(workspace, project, spider), folder, 'output.jsonl');
}

/** Null is our own crawler. A flag beats the spider's command, which beats the project's. */
function templateOf(name: string, { options, summaries, source }: JobSources): string | null {
  if (options.exec !== undefined) return withNamePlaced(options.exec);
  if (options.builtin) return null;
  return summaries.get(name)?.command ?? source.loaded.config.command ?? source.scrapaiCommand;
}

function runsScrapy(name: string, { options, summaries }: JobSources): boolean {
  return summaries.get(name)?.scrapy === true && options.exec === undefined && !options.builtin;
}

function takesArguments(name: string, sources: JobSources): boolean {
  return templateOf(name, sources)?.includes('{args}') ?? false;
}

function isIncremental(name: string, { summaries, source }: JobSources): boolean {
  return summaries.get(name)?.incremental ?? source.loaded.config.settings?.DELTAFETCH_ENABLED ?? false;
}

function inputsOf(name: string, sources: JobSources): JobInputs {
  const { args, env, settings } = sources.source.loaded.inputsOf(name);
  return {
    env,
    args: takesArguments(name, sources) ? { ...args, ...parseArguments(sources.options.arg) } : undefined,
    settings: runsScrapy(name, sources) ? settings : undefined,
  };
}

/** A flag beats the spider's own value. */
function limitsLeft(limits: SpiderLimits | undefined, options: RunOptions): SpiderLimits | undefined {
  const isLeft = (key: string): boolean => options[key as keyof SpiderLimits] === undefined;
  return limits && Object.fromEntries(Object.entries(limits).filter(([key]) => isLeft(key)));
}

export function makeJob({ name, seq }: Member, sources: JobSources): FleetJob {
  const { workspace, project, summaries, history, options, budget, timeoutSeconds } = sources;
  const summary = summaries.get(name);
  const past = history.get(name);
  const written = templateOf(name, sources);
  const inputs = inputsOf(name, sources);
  const variables = jobVariables(inputs);
  const template = written === null ? null : withArguments(written, argumentWords(inputs));
  const writesOutput = template?.includes('{output}') ?? false;
  const incremental = isIncremental(name, sources);
  const output = writesOutput ? commandOutputFile(workspace, project, { spider: name, incremental }, options) : '';
  const values = { spider: name, project, output, args: variables.length > 0 ? shownArgumentWords(inputs) : '' };
  const cloudflare = summary?.cloudflare ?? false;
  return {
    spider: name,
    seq,
    command: template === null ? null : renderCommand(template, values),
    template,
    loggedCommand: loggedCommand(written ?? BUILTIN_TEMPLATE, values),
    variables: variables.length > 0 ? variables : undefined,
    scrapy: runsScrapy(name, sources) || undefined,
    limits: limitsLeft(summary?.limits, options),
    writesOutput,
    cloudflare,
    incremental,
    hosts: summary?.hosts ?? NO_NAMES,
    timeoutSeconds: (options.timeout === undefined ? summary?.timeoutSeconds : null) ?? timeoutSeconds,
    memory: past?.peakMemoryMb
      ? { expectedMb: Math.ceil(past.peakMemoryMb * PEAK_MARGIN), recorded: true }
      : { expectedMb: cloudflare ? budget.cloudflareMb : budget.regularMb, recorded: false },
    lastSeconds: past?.lastSeconds ?? null,
    after: summary?.after ?? NO_NAMES,
    priority: summary?.priority ?? 0,
    failedLastTime: (past?.failuresInRow ?? 0) > 0,
    timesLeftOut: past?.timesLeftOut ?? 0,
    continues: template === null || template.includes('JOBDIR'),
  };
}

/** Why a spider cannot start, or null. */
export function faultOf({ spider, variables, scrapy }: FleetJob, sources: JobSources): string | null {
  const fault = faultOfName(spider, sources);
  if (fault !== null) return fault;
  // Only a run fails them for this. Another command may merely lack the PATH that the crontab has.
  if (scrapy && sources.source.listing?.fault) return sources.source.listing.fault;
  if (sources.options.arg?.length && !takesArguments(spider, sources))
    return '--arg: it takes no arguments; only Scrapy does, and a command with {args} in it';
  try {
    if (variables && sources.env) resolveVariables(variables, sources.env);
    return null;
  } catch (error) {
    return errorMessage(error);
  }
}

export function argumentWarnings(jobs: readonly FleetJob[], sources: JobSources): string[] {
  const names = jobs
    .map(({ spider }) => spider)
    .filter(
      (name) =>
        !takesArguments(name, sources) && Object.keys(sources.source.loaded.inputsOf(name).args ?? {}).length > 0,
    );
  return names.length > 0
    ? [`${listed(names)}: "args" has no effect; only Scrapy takes them, and a command with {args} in it`]
    : [];
}

function faultOfName(name: string, sources: JobSources): string | null {
  const { project, summaries, source } = sources;
  if (!isValidName(name)) return `${JSON.stringify(name.slice(0, 80))} is not a spider name; ${NAME_RULE}`;
  const summary = summaries.get(name);
  const template = templateOf(name, sources);
  if (summary) return summary.invalid ?? (template === null ? summary.unsupported : null);
  // ScrapAI exits 0 for a spider that it does not know.
  const needsDefinition = template === null || template === source.scrapaiCommand;
  return needsDefinition ? unknownSpider(project, name, source.loaded.spiders).message : null;
}

/** How this spider's row in a job log would read, with a slot for the name. */
export function loggedPatternOf(name: string, sources: JobSources): string {
  const { workspace, project, options } = sources;
  const output = commandOutputFile(
    workspace,
    project,
    { spider: NAME_SLOT, incremental: isIncremental(name, sources) },
    options,
  );
  const values = { spider: NAME_SLOT, project, output, args: shownArgumentWords(inputsOf(name, sources)) };
  return loggedCommand(templateOf(name, sources) ?? BUILTIN_TEMPLATE, values);
}
