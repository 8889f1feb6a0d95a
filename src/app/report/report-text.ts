import type { ProjectReport, ReportEntry, ReportSection } from '../../model/fleet-report.js';
import { causeOf, counted, grouped, localTime } from '../../text/wording.js';

const WIDEST_NAME = 32;

const streak = (entry: ReportEntry): string =>
  `${causeOf(entry)} (${counted(entry.runs, 'run')} in a row; ${entry.lastOkAt ? `last ok ${localTime(entry.lastOkAt)}` : 'never ok'})`;

const SECTIONS: readonly [ReportSection, string, (entry: ReportEntry) => string][] = [
  ['newlyBroken', 'newly broken', causeOf],
  ['stillBroken', 'still broken', streak],
  ['timingOut', 'timing out night after night', streak],
  ['recovered', 'recovered', ({ reason }) => `had failed as ${reason}`],
  ['overdue', 'overdue', ({ detail }) => detail ?? ''],
  ['notRun', 'not run', ({ detail }) => detail ?? ''],
];

export function headlineOf(report: ProjectReport): string {
  const counts = SECTIONS.filter(([key]) => report[key].length > 0).map(
    ([key, title]) => `${grouped(report[key].length)} ${title}`,
  );
  return `${report.project}: ${[...counts, `${grouped(report.healthy)} healthy`].join(', ')}`;
}

/** The page for people, with at most `most` spiders a list. */
export function reportLines(report: ProjectReport, most: number): string[] {
  const lines = [headlineOf(report)];
  for (const [key, title, describe] of SECTIONS) {
    const shown = report[key].slice(0, most);
    if (shown.length === 0) continue;
    const width = shown.reduce((widest, { spider }) => Math.min(Math.max(widest, spider.length), WIDEST_NAME), 0);
    lines.push('', `${title.charAt(0).toUpperCase()}${title.slice(1)}`);
    for (const entry of shown) lines.push(`  ${entry.spider.padEnd(width)}  ${describe(entry)}`);
    const rest = report[key].length - shown.length;
    if (rest > 0) lines.push(`  and ${grouped(rest)} more: crawlctl report ${report.project} --all`);
  }
  return lines;
}
