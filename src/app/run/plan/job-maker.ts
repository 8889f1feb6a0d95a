import { join } from 'node:path';
import { BUILTIN_TEMPLATE, loggedCommand, renderCommand, withNamePlaced } from '../../../fleet/command-template.js';
import { NAME_SLOT } from '../../../fleet/job-log-spiders.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import type { Budget } from '../../../model/project.js';
import type { RunOptions } from '../../../model/runs.js';
import { spiderDataDir, type Workspace } from '../../../model/workspace.js';
import type { PlanningFacts } from '../../../store/health-records.js';
import { isValidName, NAME_RULE } from '../../../text/names.js';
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
}

/** What `{output}` stands for. Scrapy picks its format by the extension. */
export function commandOutputFile(workspace: Workspace, project: string, spider: string): string {
  return join(spiderDataDir(workspace, project, spider), 'unfinished', 'output.jsonl');
}

/** Null is our own crawler. A flag beats the spider's command, which beats the project's. */
function templateOf(name: string, { options, summaries, source }: JobSources): string | null {
  if (options.exec !== undefined) return withNamePlaced(options.exec);
  if (options.builtin) return null;
  return summaries.get(name)?.command ?? source.loaded.config.command ?? source.scrapaiCommand;
}

export function makeJob({ name, seq }: Member, sources: JobSources): FleetJob {
  const { workspace, project, summaries, history, options, budget, timeoutSeconds } = sources;
  const summary = summaries.get(name);
  const past = history.get(name);
  const template = templateOf(name, sources);
  const writesOutput = template?.includes('{output}') ?? false;
  const values = { spider: name, project, output: writesOutput ? commandOutputFile(workspace, project, name) : '' };
  const cloudflare = summary?.cloudflare ?? false;
  return {
    spider: name,
    seq,
    command: template === null ? null : renderCommand(template, values),
    template,
    loggedCommand: loggedCommand(template ?? BUILTIN_TEMPLATE, values),
    writesOutput,
    cloudflare,
    incremental: summary?.incremental ?? sources.source.loaded.config.settings?.DELTAFETCH_ENABLED ?? false,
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
export function faultOf(name: string, sources: JobSources): string | null {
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
  const { workspace, project } = sources;
  const values = { spider: NAME_SLOT, project, output: commandOutputFile(workspace, project, NAME_SLOT) };
  return loggedCommand(templateOf(name, sources) ?? BUILTIN_TEMPLATE, values);
}
