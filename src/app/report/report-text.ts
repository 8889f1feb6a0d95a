import type { ProjectReport, ReportEntry, SharedCause } from '../../model/fleet-report.js';
import type { ReportSection } from '../../model/spider-states.js';
import { DAY_MS } from '../../model/units.js';
import { messagesBeyond } from '../../model/warnings.js';
import { causeOf, counted, grouped, listed, localTime } from '../../text/wording.js';

const WIDEST_NAME = 32;
/** Each of their spiders has its own figures, remedy or note, which a group's line would hide. */
const TOLD_ONE_BY_ONE: ReadonlySet<ReportSection> = new Set(['degraded', 'paused', 'muted']);

interface Part {
  readonly title: string;
  readonly section: ReportSection;
  readonly takes?: (entry: ReportEntry) => boolean;
  readonly describe: (entry: ReportEntry) => string[];
}

function pauseNote({ pausedSince }: ReportEntry): string[] {
  return pausedSince === undefined ? [] : [pausedSince ? `paused since ${localTime(pausedSince)}` : 'paused'];
}

const messages = ({ warnings }: ReportEntry): string[] => warnings.map(({ message }) => message);
const plain = (entry: ReportEntry): string[] => [entry.detail ?? '', ...messagesBeyond(entry)];

function streak(entry: ReportEntry): string[] {
  const lastOk = entry.lastOkAt ? `last ok ${localTime(entry.lastOkAt)}` : 'never ok';
  const inRow = entry.runs > 1 ? `${grouped(entry.runs)} runs in a row; ` : '';
  return [`${causeOf(entry)} (${inRow}${lastOk})`, ...messagesBeyond(entry), ...pauseNote(entry)];
}

function stillDegraded(entry: ReportEntry): string[] {
  const since = entry.degradedSince ? [`degraded since ${localTime(entry.degradedSince)}`] : [];
  return [...messages(entry), ...since, ...pauseNote(entry)];
}

function muted(entry: ReportEntry): string[] {
  const { mute, reason, detail } = entry;
  const span = mute && `muted since ${localTime(mute.since)}${mute.until ? `, until ${localTime(mute.until)}` : ''}`;
  const fault = reason ? streak(entry) : detail ? plain(entry) : [];
  return [...fault, `${span}${mute?.note ? `: ${mute.note}` : ''}`];
}

/** What changed comes first. */
const PARTS: readonly Part[] = [
  {
    title: 'newly broken',
    section: 'newlyBroken',
    describe: (entry) => [causeOf(entry), ...messagesBeyond(entry), ...pauseNote(entry)],
  },
  {
    title: 'newly degraded',
    section: 'degraded',
    takes: ({ isNew }) => isNew === true,
    describe: (entry) => [...messages(entry), ...pauseNote(entry)],
  },
  {
    title: 'recovered',
    section: 'recovered',
    describe: ({ reason, detail }) => [reason ? `had failed as ${reason}` : (detail ?? '')],
  },
  { title: 'still broken', section: 'stillBroken', describe: streak },
  { title: 'timing out night after night', section: 'timingOut', describe: streak },
  { title: 'still degraded', section: 'degraded', takes: ({ isNew }) => !isNew, describe: stillDegraded },
  { title: 'overdue', section: 'overdue', describe: plain },
  { title: 'not run', section: 'notRun', describe: plain },
  { title: 'paused', section: 'paused', describe: plain },
  { title: 'muted', section: 'muted', describe: muted },
];

function partsOf(report: ProjectReport): (Part & { readonly entries: ReportEntry[] })[] {
  const parts = PARTS.map((part) => ({ ...part, entries: report[part.section].filter(part.takes ?? Boolean) }));
  return parts.filter(({ entries }) => entries.length > 0);
}

export function headlineOf(report: ProjectReport): string {
  const counts = partsOf(report).map(({ title, entries }) => `${grouped(entries.length)} ${title}`);
  if (report.warnings.length > 0) counts.push(counted(report.warnings.length, 'hook warning'));
  return `${report.project}: ${[...counts, `${grouped(report.healthy)} healthy`].join(', ')}`;
}

/** The page for people, with at most `most` spiders a list. Those of a shared cause are only named, unless all are wanted. */
export function reportLines(report: ProjectReport, most: number, now: number = Date.now()): string[] {
  const lines = [headlineOf(report)];
  if (report.warnings.length > 0)
    lines.push('', 'Hooks', ...report.warnings.slice(0, most).map(({ message }) => `  ${message}`));
  for (const { title, section, entries, describe } of partsOf(report)) {
    lines.push('', `${title.charAt(0).toUpperCase()}${title.slice(1)}`);
    const causes = report.causes
      .filter((cause) => cause.section === section && !TOLD_ONE_BY_ONE.has(section))
      .slice(0, most);
    for (const cause of causes) {
      const own = new Set(cause.spiders);
      const members = Number.isFinite(most)
        ? [listed(cause.spiders)]
        : entryLines(
            entries.filter(({ spider }) => own.has(spider)),
            describe,
          );
      lines.push(`  ${describeCause(cause, now)}`);
      for (const line of members) lines.push(`    ${line}`);
    }
    const inGroups = new Set(causes.flatMap(({ spiders }) => spiders));
    const single = entries.filter(({ spider }) => !inGroups.has(spider));
    for (const line of entryLines(single.slice(0, most), describe)) lines.push(`  ${line}`);
    if (single.length > most)
      lines.push(`  and ${grouped(single.length - most)} more: crawlctl report ${report.project} --all`);
  }
  return lines;
}

/** `204 × connection refused, from 02:06`, with the date too once a day has passed. */
function describeCause({ count, cause, since }: SharedCause, now: number): string {
  const from = since && localTime(since).slice(now - Date.parse(since) < DAY_MS ? -'00:00'.length : 0);
  return `${grouped(count)} × ${cause}${from ? `, from ${from}` : ''}`;
}

function entryLines(entries: readonly ReportEntry[], describe: Part['describe']): string[] {
  const width = entries.reduce((widest, { spider }) => Math.min(Math.max(widest, spider.length), WIDEST_NAME), 0);
  return entries.flatMap((entry) =>
    describe(entry).map((line, index) => `${(index === 0 ? entry.spider : '').padEnd(width)}  ${line}`),
  );
}
