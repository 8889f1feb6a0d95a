import type { ReportEntry, SharedCause } from '../../model/fleet-report.js';
import { FAILURE_SECTIONS, type FailureSection } from '../../model/spider-states.js';
import { nameOfNetworkFault } from '../../text/network-faults.js';
import { causeOf } from '../../text/wording.js';

/** Two alike are read as fast one by one, and may well be chance. */
const SMALLEST_GROUP = 3;

const HTTP_STATUS = /\bHTTP [45]\d\d\b/;
const ADDRESS = /\bhttps?:\/\/[^\s)]+|^\S+(?= stopped serving)/g;

export function sharedCauses(lists: Readonly<Record<FailureSection, readonly ReportEntry[]>>): SharedCause[] {
  return FAILURE_SECTIONS.flatMap((section) => {
    const groups = new Map<string, ReportEntry[]>();
    for (const entry of lists[section]) {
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
        since: group.flatMap(({ brokenSince }) => brokenSince ?? []).sort()[0] ?? null,
        spiders: group.map(({ spider }) => spider),
      }));
  }).sort((one, other) => other.count - one.count);
}

function knownCause({ reason, detail }: ReportEntry): string | undefined {
  const text = detail ?? '';
  const cause = nameOfNetworkFault(text) ?? HTTP_STATUS.exec(text)?.[0];
  // A held crawl has a remedy of its own.
  return cause && reason === 'held' ? `held: ${cause}` : cause;
}

/** The cause without what differs from spider to spider: its name, addresses and figures, but for an exit code. */
function patternOf({ spider, reason, detail }: ReportEntry): string {
  const words = (detail ?? '').replace(ADDRESS, '').split(/([\w-]+)/);
  const unnamed = words.map((word) => (word === spider ? '' : word)).join('');
  return `${reason} ${unnamed.replace(/(?<!exit code \d*)\d[\d,.]*/g, '')}`;
}

function commonCause(group: readonly ReportEntry[]): string {
  const [first = '', ...others] = new Set(group.map((entry) => knownCause(entry) ?? causeOf(entry)));
  return others.length === 0 ? first : `${first}, or the like`;
}
