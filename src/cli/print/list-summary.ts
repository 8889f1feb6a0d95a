import type { ListJobReport, ListReport } from '../../model/page-views.js';
import { type Workspace, workspacePath } from '../../model/workspace.js';
import { formatDuration } from '../../text/duration.js';
import { counted, grouped } from '../../text/wording.js';
import { labelled } from './banner.js';

function unfinishedLine({ project, job, reason, detail }: ListJobReport): string {
  if (reason !== 'already-running') return `${project}/${job}: ${detail ?? reason}`;
  const otherwise = job.startsWith('recrawl') ? '' : ', or give this batch another --name';
  return `${project}/${job} is already running; wait for it${otherwise}`;
}

export function listSummary(report: ListReport, workspace: Workspace): string[] {
  const { counts, seconds, urlsPerSecond, meanMilliseconds, failures, failedFile, jobs, errors } = report;
  const kinds = (['new', 'changed', 'unchanged'] as const).filter((kind) => counts[kind] > 0);
  const ofKinds = kinds.length > 0 ? ` (${kinds.map((kind) => `${grouped(counts[kind])} ${kind}`).join(', ')})` : '';
  const mean = meanMilliseconds === null ? '' : `, ${grouped(meanMilliseconds)} ms a URL on average`;
  const ifAny = (label: string, count: number, why: string): string[] =>
    count > 0 ? [labelled(label, `${grouped(count)}${why}`)] : [];
  const unshown = counts.failed - failures.length;
  return [
    '',
    labelled('Stored', `${grouped(counts.stored)} of ${counted(counts.total, 'URL')}${ofKinds}`),
    ...ifAny('Skipped', counts.skipped, ' in other languages'),
    ...ifAny('Gone', counts.gone, ', whose old content is kept'),
    labelled('Time', `${formatDuration(seconds)}, ${urlsPerSecond} URLs/s${mean}`),
    labelled(
      'Failed',
      `${grouped(counts.failed)}${failedFile === null ? '' : `, listed in ${workspacePath(workspace, failedFile)}`}`,
    ),
    ...failures.map(({ url, reason }) => `  ${url}: ${reason}`),
    ...(unshown > 0 ? [`  and ${grouped(unshown)} more`] : []),
    ...jobs.filter(({ finished }) => !finished).map((job) => labelled('Stopped', unfinishedLine(job))),
    ...ifAny('Left', counts.left, '; the same command continues with them'),
    ...errors.map((error) => labelled('Error', error)),
  ];
}
