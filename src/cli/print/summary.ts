import { resolve } from 'node:path';
import { shellQuoted } from '../../fleet/command-template.js';
import { isDegraded, type JobResult, tallyOf } from '../../model/jobs.js';
import { unmuted } from '../../model/mutes.js';
import type { RunReport } from '../../model/runs.js';
import { messagesBeyond } from '../../model/warnings.js';
import { type Workspace, workspacePath } from '../../model/workspace.js';
import { formatDuration } from '../../text/duration.js';
import { describeOutage } from '../../text/outages.js';
import { causeOf, counted, grouped, listed, tallyWords } from '../../text/wording.js';
import { labelled } from './banner.js';

const HEADINGS = { finished: 'Finished in', halted: 'Halted after', interrupted: 'Interrupted after' };
const MOST_TRIAL_FILES = 20;
const MOST_UNCHECKED_NAMES = 3;

export interface SummaryContext {
  readonly workspace: Workspace;
  readonly logDir: string;
  readonly trial: boolean;
  readonly quiet?: boolean | undefined;
  readonly variant?: boolean;
}

/** With those that an earlier part of a resumed run did, and this part skipped. */
function degradedLines(jobs: readonly JobResult[]): string[] {
  const lines = jobs
    .filter(({ outcome }) => outcome !== 'failed')
    .flatMap(({ spider, warnings }) =>
      warnings.map(({ message }, index) => `  ${index === 0 ? spider : ' '.repeat(spider.length)}  ${message}`),
    );
  return lines.length > 0 ? ['Degraded:', ...lines] : [];
}

/** Only successes are counted: an exit code is evidence enough of a failure. */
function uncheckedLines(jobs: readonly JobResult[]): string[] {
  const names = jobs
    .filter(({ outcome, judgedBy }) => outcome === 'ok' && judgedBy === 'exit')
    .map(({ spider }) => spider);
  if (names.length === 0) return [];
  return [
    `${grouped(names.length)} judged by exit code alone (${listed(names, MOST_UNCHECKED_NAMES)}): the checks need {output} or Scrapy's statistics.`,
  ];
}

/** Under `-q`, cron mails whatever is printed. */
export function breaksSilence({ exitStatus, warnings, jobs, outages = [] }: RunReport): boolean {
  if (exitStatus !== 0 || outages.some(({ until }) => until === null)) return true;
  return warnings.length > 0 || unmuted(jobs).some(({ warnings }) => warnings.length > 0);
}

export function summaryLines(
  report: RunReport,
  { workspace, logDir, trial, quiet, variant }: SummaryContext,
): string[] {
  const { jobs, project } = report;
  const isHere = workspace.home === process.cwd();
  const shown = (path: string): string => (isHere ? workspacePath(workspace, path) : resolve(workspace.home, path));
  const having = (...outcomes: JobResult['outcome'][]): JobResult[] =>
    jobs.filter((job) => outcomes.includes(job.outcome));
  const failed = unmuted(having('failed'));
  const left = having('interrupted', 'not-started');
  const delivered = having('ok').filter((job) => job.output !== null);
  const items = having('ok').reduce<number | null>(
    (sum, job) => (job.items === null ? sum : (sum ?? 0) + job.items),
    null,
  );
  const home = isHere ? '' : ` --home ${shellQuoted(workspace.home)}`;
  const again = (flag: string): string => `parallel-crawl ${project} ${flag} --run ${report.run}${home}`;

  const lines = [
    '',
    `${HEADINGS[report.status]} ${formatDuration(report.seconds)}: ${tallyWords(tallyOf(jobs), jobs.filter(isDegraded).length)}${items === null ? '' : `; ${counted(items, 'item')}`}.`,
    ...report.errors.map((error) => labelled('Error', error)),
    ...report.warnings.map(({ message }) => labelled('Warning', message)),
    ...(report.outages ?? []).map((outage) => labelled('Outage', describeOutage(outage))),
  ];
  if (failed.length > 0) lines.push('Failed:');
  for (const job of failed) {
    lines.push(`  ${job.spider}  ${causeOf(job)}${job.attempts > 1 ? ` (${counted(job.attempts, 'attempt')})` : ''}`);
    for (const message of messagesBeyond(job)) lines.push(`  ${' '.repeat(job.spider.length)}  ${message}`);
  }
  lines.push(...degradedLines(unmuted(jobs)), ...uncheckedLines(jobs));
  const muted = jobs.filter((job) => job.muted).map(({ spider }) => spider);
  if (muted.length > 0 && !quiet) lines.push(labelled('Muted', listed(muted)));
  const blocked = jobs.filter(({ reason }) => reason === 'upstream');
  if (blocked.length > 0) lines.push('Skipped:', ...blocked.map(({ spider, detail }) => `  ${spider}  ${detail}`));
  const why = left.every(({ reason }) => reason === 'deadline')
    ? '; the deadline came, so they go first next time'
    : '';
  if (left.length > 0) lines.push(labelled('Left', `${listed(left.map((job) => job.spider))}${why}`));
  if (trial || variant || delivered.length === 1) {
    for (const job of delivered.slice(0, MOST_TRIAL_FILES)) lines.push(labelled('Items', shown(job.output ?? '')));
  } else if (delivered.length > 0) {
    lines.push(labelled('Items', `${shown(resolve(workspace.dataDir, project))}/*/latest.jsonl`));
  }
  lines.push(labelled('Logs', shown(logDir)));
  if (left.length > 0 && !trial) lines.push(labelled('Resume', again('--resume')));
  const hookFailed = jobs.some(({ warnings }) => warnings.some(({ check }) => check === 'hook'));
  if ((failed.length > 0 || hookFailed) && !trial) lines.push(labelled('Retry', again('--resume-failed')));
  return lines;
}
