import type { ReportEntry, SharedCause } from '../../model/fleet-report.js';
import { REPORT_SECTIONS, type ReportSection } from '../../model/spider-states.js';
import { findingOf } from '../../model/warnings.js';
import { nameOfNetworkFault } from '../../text/network-faults.js';
import { causeOf } from '../../text/wording.js';

/** Two alike are read as fast one by one, and may well be chance. */
const SMALLEST_GROUP = 3;

const HTTP_STATUS = /\bHTTP [45]\d\d\b/;
const ADDRESS = /\bhttps?:\/\/[^\s)]+|^\S+(?= stopped serving)/g;

export function sharedCauses(lists: Readonly<Record<ReportSection, readonly ReportEntry[]>>): SharedCause[] {
  return REPORT_SECTIONS.filter((section) => section !== 'recovered')
    .flatMap((section) => {
      const groups = new Map<string, ReportEntry[]>();
      for (const entry of lists[section]) {
        if (entry.reason === null && entry.detail === null) continue;
        const key = knownCause(entry) ?? patternOf(entry);
        const group = groups.get(key) ?? [];
        group.push(entry);
        groups.set(key, group);
      }
      return [...groups.values()]
        .filter((group) => group.length >= SMALLEST_GROUP)
        .map((group) => ({
          section,
          cause: commonCause(group),
          count: group.length,
          since:
            group.flatMap(({ brokenSince, degradedSince }) => brokenSince ?? degradedSince ?? []).sort()[0] ?? null,
          spiders: group.map(({ spider }) => spider),
        }));
    })
    .sort((one, other) => other.count - one.count);
}

function knownCause({ reason, detail }: ReportEntry): string | undefined {
  if (reason === null) return undefined;
  const text = detail ?? '';
  const cause = nameOfNetworkFault(text) ?? HTTP_STATUS.exec(text)?.[0];
  // A held crawl has a remedy of its own.
  return cause && reason === 'held' ? `held: ${cause}` : cause;
}

/** The cause without what differs from spider to spider: its name, addresses and figures, but for an exit code. */
function patternOf(entry: ReportEntry): string {
  const { spider, reason } = entry;
  const words = findingIn(entry)
    .replace(ADDRESS, '')
    .split(/([\w-]+)/);
  const unnamed = words.map((word) => (word === spider ? '' : word)).join('');
  return `${reason} ${unnamed.replace(/(?<!exit code \d*)\d[\d,.]*/g, '')}`;
}

/** What follows a check's finding is the spider's own example and next step. */
function findingIn({ reason, detail }: ReportEntry): string {
  return reason === null || reason === 'held' ? findingOf(detail ?? '') : (detail ?? '');
}

function commonCause(group: readonly ReportEntry[]): string {
  const [first = '', ...others] = new Set(
    group.map((entry) => knownCause(entry) ?? causeOf({ ...entry, detail: findingIn(entry) })),
  );
  return others.length === 0 ? first : `${first}, or the like`;
}
