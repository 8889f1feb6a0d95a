import type { RunPlan } from '../../app/run/plan/plan-run.js';
import type { FleetJob } from '../../fleet/launcher.js';
import { autoWouldHelp } from '../../fleet/policy/budget.js';
import { canNeverFit } from '../../fleet/policy/deadline.js';
import type { WorkerFacts } from '../../model/cluster.js';
import { VERSION } from '../../model/version.js';
import { formatDuration } from '../../text/duration.js';
import { withoutPasswords } from '../../text/printable.js';
import { causeOf, counted, grouped, listed, localTime } from '../../text/wording.js';

export function labelled(label: string, text: string): string {
  return `${`${label}:`.padEnd(10)}${text}`;
}

export function bannerLines(plan: RunPlan): string[] {
  const { report, options, source, fleet, request, sizing, cluster } = plan;
  const { total, cloudflare, regular } = report.spiders;
  const command = options.exec ?? (options.builtin ? null : (source.loaded.config.command ?? source.scrapaiCommand));
  const invalid = fleet.settled.filter(({ result }) => result.reason === 'invalid').map(({ job }) => job.spider);
  const notDue = plan.skipped.filter(({ result }) => result.reason === 'not-due').length;
  const timeout = report.timeoutSeconds === 0 ? 'none' : `${formatDuration(report.timeoutSeconds)} per spider`;
  const rows: [string, string | false | null][] = [
    ['Project', report.project],
    [
      'Source',
      source.from !== undefined &&
        `the ScrapAI ${source.scrapaiCommand ? 'checkout here, ' : ''}database ${withoutSecrets(source.from)}`,
    ],
    ['Source', source.listing !== undefined && 'the Scrapy project here'],
    ['Command', command && withoutPasswords(command)],
    ['Resume', resumeNote(plan)],
    ['Spiders', `${total} (${cloudflare} CF + ${regular} regular)`],
    ['Not due', notDue > 0 && grouped(notDue)],
    ['Invalid', invalid.length > 0 && listed(invalid)],
    ['Cluster', cluster && `${cluster.address.label}, ${workersNote(cluster.workers)}`],
    ['Parallel', parallelNote(plan)],
    ['Timeout', timeout],
    ...deadlineRows(plan),
    ['Trial', options.variant !== undefined && 'this is not the nightly run; nothing is published'],
    ['Trial', request.limit !== undefined && `at most ${counted(request.limit, 'item')} each; nothing is published`],
    [
      'Tip',
      !cluster && autoWouldHelp(sizing, total) && 'polite spiders mostly wait, so -j auto would run many more at once',
    ],
  ];
  return rows.flatMap(([label, text]) => (text ? labelled(label, text) : []));
}

function deadlineRows({ hooks, projection }: RunPlan): [string, string | false][] {
  const { until } = hooks;
  const { seconds, window, wontFit, slotsToFit } = projection;
  if (until === null || window === null) return [];
  const names = (jobs: readonly FleetJob[]): string => listed(jobs.map(({ spider }) => spider));
  const tooLong = wontFit.filter((job) => canNeverFit(job, window));
  const end =
    seconds === null
      ? 'no durations are on record yet, so the end cannot be projected'
      : `all the spiders would take ${formatDuration(seconds)}, and end at ${localTime(Date.now() + seconds * 1000)}`;
  const remedy = slotsToFit === null ? 'no -j would make all fit' : `-j ${slotsToFit} would make all fit`;
  return [
    ['Until', `${localTime(until)}; ${end}`],
    [
      'No room',
      wontFit.length > 0 && `${counted(wontFit.length, 'spider')} will not fit (${names(wontFit)}); ${remedy}`,
    ],
    [
      'Too long',
      tooLong.length > 0 &&
        `${names(tooLong)} can never fit in ${formatDuration(window)}; start earlier, or split the work`,
    ],
  ];
}

/** A PostgreSQL URL may carry its password anywhere, so only the server and the database are shown. */
function withoutSecrets(from: string): string {
  return from.replace(/:\/\/.*@/s, '://').replace(/\?.*/s, '');
}

function workersNote(workers: readonly WorkerFacts[]): string {
  if (workers.length === 0) return 'no worker yet';
  const names = workers.map(({ name, version }) => (version === VERSION ? name : `${name} (version ${version})`));
  return `${counted(workers.length, 'worker')}: ${listed(names)}`;
}

function parallelNote({ report, fleet }: RunPlan): string {
  const { budget } = fleet.capacity;
  const memory = `${grouped(report.availableMb)} MB available`;
  if (report.limitedBy === 'workers' && report.jobs === 0) return 'as many jobs as the workers will have slots for';
  if (report.auto) return `auto: up to ${counted(report.jobs, 'job')}, as measured CPU and memory allow`;
  const why = {
    cpu: `limited by CPU (${budget.cpuPercent}% of ${counted(report.cores, 'core')})`,
    memory: `limited by memory (${memory}, ${grouped(budget.reserveMb)} reserved, ${report.memoryPerSpiderMb} a spider)`,
    minimum: `the minimum (${counted(report.cores, 'core')}, ${memory})`,
    maximum: `the maximum (${counted(report.cores, 'core')}, ${memory})`,
    option: 'set by the jobs option',
    workers: "set by the workers' slots",
  };
  return `${counted(report.jobs, 'job')}, ${why[report.limitedBy]}`;
}

function resumeNote({ request, resumed, skipped, options }: RunPlan): string | null {
  if (!request.resume) return null;
  const names = skipped.filter(({ result }) => result.reason === 'already-done').map(({ job }) => job.spider);
  const skipping =
    names.length > 0 ? `skipping ${grouped(names.length)} already done: ${listed(names)}` : 'nothing to skip';
  if (resumed) return `run ${resumed.id}, begun ${localTime(resumed.startedAt)}; ${skipping}`;
  if (options.joblog !== undefined) return `from the job log; ${skipping}`;
  return 'there is no earlier run to continue, so this is a new one';
}

export function dryRunLines({ report, fleet }: RunPlan): string[] {
  const width = String(fleet.jobs.length).length;
  const nameWidth = fleet.jobs.reduce((widest, job) => Math.max(widest, job.spider.length), 0);
  const wontFit = new Set(report.wontFit);
  const order = fleet.jobs.map((job, index) => {
    const notes = [
      job.cloudflare && 'CF',
      job.lastSeconds !== null && `last took ${formatDuration(job.lastSeconds)}`,
      job.after.length > 0 && `after ${listed(job.after)}`,
      job.timesLeftOut > 0 && 'left out last time',
      wontFit.has(job.spider) && 'will not fit',
      job.command !== null && job.loggedCommand,
    ];
    return `  ${String(index + 1).padStart(width)}  ${job.spider.padEnd(nameWidth)}  ${notes.filter(Boolean).join(', ')}`.trimEnd();
  });
  const left = report.settled.map((result) => `  ${result.spider} (${causeOf(result)})`);
  return [
    ...(order.length > 0 ? ['', 'Would start, in this order:', ...order] : []),
    ...(report.projectedSeconds === null || report.until
      ? []
      : ['', `By their last durations, that takes ${formatDuration(report.projectedSeconds)}.`]),
    ...(left.length > 0 ? ['', 'Would not start:', ...left] : []),
  ];
}
