import { UserError } from '../../../errors/user-error.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import type { Capacity } from '../../../fleet/policy/admission.js';
import { likelyAutoJobs, modeOf, type Sizing, sizeFleet, sizeForCluster } from '../../../fleet/policy/budget.js';
import { isDefaultHalt, type ParsedSettings } from '../../../fleet/policy/run-settings.js';
import type { SettledJob, SupervisorPlan } from '../../../fleet/supervisor-plan.js';
import { MachineGauge } from '../../../machine/resources/machine-gauge.js';
import { parseClusterAddress } from '../../../model/cluster.js';
import { runVariables } from '../../../model/hooks.js';
import { type ExplainedOutcome, resultWithoutAttempt } from '../../../model/jobs.js';
import type { Budget } from '../../../model/project.js';
import type { RunOptions, RunPlanReport } from '../../../model/runs.js';
import { isoTime } from '../../../model/units.js';
import type { Workspace } from '../../../model/workspace.js';
import { planningFactsIn } from '../../../store/health-records.js';
import { jobsOf, judgementOf } from '../../../store/job-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import { knownProjects, unknownProject } from '../../definitions/known-projects.js';
import { type HookPlan, planHooks } from '../../hooks/plan-hooks.js';
import { ListingFailure } from '../record/listing-failure.js';
import { FAILED_EARLIER, NOT_NAMED, reasonToSkip, resultsInJobLog, resultsOnRecord } from './already-done.js';
import { scheduleWarnings, whyNotDue } from './due-spiders.js';
import { argumentWarnings, faultOf, type JobSources, makeJob } from './job-maker.js';
import { outsetOf } from './outset.js';
import { pausesFor } from './paused-spiders.js';
import { afterFailures, faultsOfAfter } from './plan-after.js';
import type { ClusterPlan } from './plan-cluster.js';
import { type PlannedOrder, planOrder } from './plan-order.js';
import { variantWarnings, withVariant } from './plan-variant.js';
import { isOneOff, type RunRequest } from './run-request.js';
import { activeNames, checkFilters, filterOf, type Member, newMembers, resumedMembers } from './selection.js';
import { settingsForRun } from './settings-for-run.js';
import { openSpiderSource, type SpiderSource } from './spider-source.js';

export interface RunPlan {
  readonly request: RunRequest;
  readonly project: string;
  /** In force: the request's, over those of a resumed run. */
  readonly options: RunOptions;
  readonly selection: string | null;
  readonly resumed: RunRow | null;
  /** A spider that another run finishes after this moment is done. */
  readonly doneSince: number;
  readonly source: SpiderSource;
  readonly hooks: HookPlan;
  readonly fleet: SupervisorPlan;
  /** Null is this machine. */
  readonly cluster: ClusterPlan | null;
  /** What an earlier run or a job log has settled, and what `--due` leaves out. They keep their record. */
  readonly skipped: readonly SettledJob[];
  /** Members of a resumed run that the project no longer has. */
  readonly retired: readonly string[];
  /** Whose checkpoints are to be discarded. */
  readonly fresh: ReadonlySet<string>;
  readonly sizing: Sizing;
  readonly projection: PlannedOrder;
  readonly report: RunPlanReport;
  readonly warnings: readonly string[];
}

/** Works out what a run would do, and starts nothing. `askedAt` is when the operator asked for it. */
export async function planRun(
  workspace: Workspace,
  store: Store,
  request: RunRequest,
  askedAt: number = Date.now(),
): Promise<RunPlan> {
  const { resume, options: given = {} } = request;
  const {
    project,
    names,
    jobLog,
    earlier,
    stored,
    options: asked,
    selection,
  } = outsetOf(workspace, store, request, askedAt);
  const resumed = earlier.run;

  const source = request.lists?.source ?? (await openSpiderSource(workspace, store, project, asked, names));
  const { settings: parsed, budget } = settingsForRun(project, asked, source);
  if (!source.loaded.exists && (selection === null || asked.exec === undefined)) {
    throw await missingProject(workspace, store, project, asked, source);
  }
  const summaries = new Map(source.loaded.spiders.map((spider) => [spider.name, spider]));
  const history = planningFactsIn(store, project);
  const timeoutSeconds = parsed.timeout;
  const url = !asked.replay && (asked.cluster ?? request.defaultCluster);
  const env = url ? null : { ...process.env, ...source.env, ...runVariables({ project, run: '', spider: '' }) };
  const known = { workspace, project, source, summaries, history, budget, timeoutSeconds, env };
  const usual: JobSources = { ...known, options: asked };
  const filterWarnings = checkFilters(given, summaries, names);

  const earlierJobs = resumed ? jobsOf(store, resumed.id) : [];
  const whole = selection === null ? { names: projectMembers(usual), admits: filterOf(stored, summaries) } : null;
  const everyone = resumed ? resumedMembers(earlierJobs, whole) : newMembers(whole?.names ?? names ?? []);
  const admits = filterOf(given, summaries);
  const members = everyone.filter(({ name }) => admits(name));
  const options = resumed || request.limit !== undefined ? asked : withVariant(store, usual, members);
  const sources = { ...known, options };
  const hooks = planHooks(store, request, options.variant ? undefined : source.loaded.config.hooks, parsed, resumed);
  const settings = { ...parsed, until: hooks.jobsUntil };

  const before = jobLog === undefined ? resultsOnRecord(members) : resultsInJobLog(jobLog, members, sources);
  const notDue = options.due ? whyNotDue(store, sources, Date.now(), request.begun?.id) : null;
  const pauses = pausesFor(store, project, members, whole !== null || options.due === true);
  const sorted = sortOut(members, sources, ({ name, earlier: job }) => {
    const detail = resume ? reasonToSkip(name, before.succeeded.get(name), resume) : null;
    if (detail !== null) return { outcome: 'skipped', reason: 'already-done', detail };
    if (pauses.leftOut.has(name)) return pauses.explained;
    // What a resumed run had taken on was due then.
    return notDue && !job ? notDue(name) : null;
  });
  if (source.fatalFault) {
    const wanted = options.variant ? [] : [...sorted.jobs, ...sorted.settled.map(({ job }) => job)];
    const missed = wanted.map(({ spider }) => spider).filter((spider) => summaries.has(spider));
    throw new ListingFailure(source.fatalFault, store, project, missed);
  }
  const hasFailed = ({ job, result }: SettledJob): boolean =>
    job.failedLastTime &&
    (result.detail === FAILED_EARLIER ||
      (result.reason === 'not-due' && notDue !== null && Boolean(summaries.get(job.spider)?.schedule)));
  // A spider that a resume leaves unfinished holds back what comes after it too, unless it has never been in the run.
  const inRun = new Set(earlierJobs.map(({ spider }) => spider));
  const left = sorted.skipped.filter(({ job, result }) => result.detail === NOT_NAMED && inRun.has(job.spider));
  const { jobs, blocked } = afterFailures(sorted.jobs, sorted.skipped.filter(hasFailed), left);
  // A tick of --due records nothing of what it does not run.
  const settled = options.due ? sorted.settled : [...sorted.settled, ...blocked];
  const skipped = options.due ? [...sorted.skipped, ...blocked] : sorted.skipped;
  // With nothing to run, as at most ticks of --due, an absent cluster is no fault.
  const cluster =
    url && jobs.length > 0
      ? await (await import('./plan-cluster.js')).planCluster(
          workspace,
          request,
          options,
          url,
          jobs,
          settings.workerWait,
        )
      : null;
  const { sizing, capacity, machine } = await sizeFor(jobs, settings, budget, cluster);
  const needsMb = jobs.map(({ memory }) => memory.expectedMb);
  const atOnce =
    capacity.mode === 'auto' ? likelyAutoJobs(sizing, needsMb, machine.availableMb - budget.reserveMb) : sizing.jobs;
  const projection = planOrder(jobs, whole === null, settings, atOnce);
  const cloudflare = jobs.filter((job) => job.cloudflare).length;
  const kept = new Set(everyone.map(({ name }) => name));
  const neverStarted = (member: Member): boolean => !member.earlier || member.earlier.outcome === 'not-started';
  return {
    request,
    project,
    options: url ? { ...options, cluster: parseClusterAddress(url).publicUrl } : options,
    selection,
    resumed,
    doneSince: resumed?.startedAt ?? earlier.liveSince ?? askedAt,
    source,
    hooks,
    fleet: {
      ...{ jobs: projection.jobs, settled, capacity, atOnce },
      settings: isOneOff(request) ? { ...settings, outageWait: 0 } : settings,
      // A retry has only broken spiders, and half of those would halt it before it reached the mended ones.
      endedBefore:
        (resume?.failed || resume?.spiders) && isDefaultHalt(settings.halt)
          ? everyone.length - jobs.length - settled.length
          : 0,
    },
    projection,
    cluster,
    skipped,
    retired: earlierJobs.map((job) => job.spider).filter((spider) => !kept.has(spider)),
    fresh: new Set(members.filter((m) => given.fresh || (stored.fresh && neverStarted(m))).map(({ name }) => name)),
    sizing,
    warnings: [
      // Cron mails every line, so a batch or a tick is silent on the spiders that it does not start.
      ...source.loaded.warningsFor(new Set(jobs.map(({ spider }) => spider))),
      ...filterWarnings,
      ...variantWarnings(options),
      ...argumentWarnings(jobs, sources),
      ...before.warnings,
      ...(options.due ? [] : pauses.warnings),
      ...(given.due ? scheduleWarnings(sources) : []),
      ...(cluster?.warnings ?? []),
    ],
    report: {
      project,
      spiders: { total: jobs.length, cloudflare, regular: jobs.length - cloudflare },
      ...machine,
      memoryPerSpiderMb: sizing.memoryPerSpiderMb,
      jobs: sizing.jobs,
      auto: capacity.mode === 'auto',
      limitedBy: sizing.limitedBy,
      timeoutSeconds,
      until: isoTime(parsed.until),
      projectedSeconds: projection.seconds === null ? null : Math.round(projection.seconds * 10) / 10,
      wontFit: projection.wontFit.map(({ spider }) => spider),
      jobsToFit: projection.slotsToFit,
      order: projection.jobs.map((job) => job.spider),
      settled: [...settled, ...skipped].map(({ result: { spider, outcome, reason, detail } }) => ({
        spider,
        outcome,
        reason,
        detail,
      })),
      resumes: resumed?.id ?? null,
      ...(cluster && { workers: cluster.workers }),
    },
  };
}

async function missingProject(
  workspace: Workspace,
  store: Store,
  project: string,
  options: RunOptions,
  source: SpiderSource,
): Promise<UserError> {
  if (source.listing?.fault) return new UserError(source.listing.fault);
  if (options.exec !== undefined) {
    return new UserError(`there is no project ${project}, so --exec needs names; list them, or use -a FILE`);
  }
  return unknownProject(project, await knownProjects(workspace, store, { from: source.from }));
}

function projectMembers({ project, summaries }: JobSources): string[] {
  const names = activeNames(summaries);
  if (names.length > 0) return names;
  const remedy = summaries.size > 0 ? `crawlctl enable ${project} SPIDER` : `crawlctl add ${project} URL`;
  throw new UserError(`project ${project} has no active spider; name some, or use ${remedy}`);
}

function sortOut(
  members: readonly Member[],
  sources: JobSources,
  whySkipped: (member: Member) => ExplainedOutcome | null,
): Pick<SupervisorPlan, 'jobs' | 'settled'> & Pick<RunPlan, 'skipped'> {
  const jobs: FleetJob[] = [];
  const settled: SettledJob[] = [];
  const skipped: SettledJob[] = [];
  const afterFaults = faultsOfAfter(
    sources.project,
    sources.summaries,
    members.map(({ name }) => name),
  );
  for (const member of members) {
    const { name } = member;
    const skip = whySkipped(member);
    const job = makeJob(member, sources);
    if (skip !== null) {
      // The part of the run that did it may have died before it could tell of its warnings.
      const earlier = member.earlier?.outcome === 'ok' && judgementOf(member.earlier);
      skipped.push({ job, result: { ...resultWithoutAttempt(name, skip), ...earlier } });
      continue;
    }
    const detail = faultOf(job, sources) ?? afterFaults.get(name) ?? null;
    if (detail === null) jobs.push(job);
    else settled.push({ job, result: resultWithoutAttempt(name, { outcome: 'failed', reason: 'invalid', detail }) });
  }
  return { jobs, settled, skipped };
}

async function sizeFor(
  jobs: readonly FleetJob[],
  settings: ParsedSettings,
  budget: Budget,
  cluster: ClusterPlan | null,
): Promise<{ sizing: Sizing; capacity: Capacity; machine: { cores: number; availableMb: number } }> {
  const gauge = new MachineGauge();
  const availableMb = Math.floor(settings.memory ?? (await gauge.memory()).availableMb);
  const machine = { cores: settings.cores ?? gauge.cores, availableMb };
  const cloudflare = jobs.filter((job) => job.cloudflare).length;
  const sizing = sizeFleet({ cloudflare, regular: jobs.length - cloudflare }, machine, budget, settings.jobs);
  const mode = modeOf(settings.jobs);
  const capacity = { mode, slots: sizing.jobs, formulaSlots: sizing.formulaJobs, cores: gauge.cores, budget };
  if (!cluster) return { sizing, capacity, machine };
  const shared = sizeForCluster(sizing, settings.jobs, cluster.slots);
  return { sizing: shared.sizing, capacity: { ...capacity, mode: 'cluster', slots: shared.ceiling }, machine };
}
