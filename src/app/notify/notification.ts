import type { ProjectReport } from '../../model/fleet-report.js';
import type { RunReport } from '../../model/runs.js';
import { describeOutage } from '../../text/outages.js';
import { printable } from '../../text/printable.js';
import { reportOn } from '../report/project-report.js';
import { reportLines } from '../report/report-text.js';

export const MOST_LISTED = 25;
/** As `parallel-crawl` exits. */
const NOT_STARTED_STATUS = 255;

interface RunFacts extends Pick<RunReport, 'exitStatus' | 'errors' | 'outages'> {
  readonly run: string | null;
  readonly status: RunReport['status'] | 'not-started' | 'test';
}

export interface Notification {
  readonly facts: ProjectReport & RunFacts;
  /** The headline and then the body, with at most `most` spiders a list. */
  lines(most: number): string[];
}

export function runNotification(report: ProjectReport, ended: RunReport): Notification {
  const { run, status, exitStatus, errors, outages } = ended;
  const outageLines = (outages ?? []).map((outage) => `Outage: ${describeOutage(outage)}.`);
  return {
    facts: { ...report, run, status, exitStatus, errors, ...(outages && { outages }) },
    lines: (most) => [...reportLines(report, most), '', `Run ${run} ${status}.`, ...outageLines, ...errors],
  };
}

/** Its lists are empty, since the database may be the very thing that is broken. */
export function failedStartNotification(project: string, cause: string): Notification {
  const report = reportOn(project, []);
  return {
    facts: { ...report, run: null, status: 'not-started', exitStatus: NOT_STARTED_STATUS, errors: [cause] },
    lines: () => [`${project}: the run could not start`, '', cause],
  };
}

export function sampleNotification(report: ProjectReport): Notification {
  const lead = [
    `${report.project}: a test of its notifications`,
    '',
    'Nothing was run. This is the report as it stands.',
  ];
  return {
    facts: { ...report, run: null, status: 'test', exitStatus: 0, errors: [] },
    lines: (most) => [...lead, '', ...reportLines(report, most)],
  };
}

export function textOf(notification: Notification): string {
  return notification.lines(MOST_LISTED).map(printable).join('\n');
}
