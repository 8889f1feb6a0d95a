import { UserError } from '../../errors/user-error.js';

const MOST_COUNTED_FAILURES = 101;
const RULE = /^(soon|now),(fail|success|done)=(\d+(?:\.\d+)?%|\d+)$/;
const OLD_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ['0', 'never'],
  ['1', 'soon,fail=1'],
  ['2', 'now,fail=1'],
  ['-1', 'soon,success=1'],
  ['-2', 'now,success=1'],
]);

export interface HaltRule {
  readonly when: 'soon' | 'now';
  readonly counting: 'fail' | 'success' | 'done';
  readonly limit: number;
  readonly percent: boolean;
}

export interface HaltCounts {
  /** The run's jobs, less those that the rule ignores, such as skipped ones. */
  readonly total: number;
  readonly success: number;
  readonly fail: number;
  readonly done: number;
}

/** GNU parallel's grammar. Null is `never`. */
export function parseHaltRule(typed: string, label: string): HaltRule | null {
  const compact = typed.toLowerCase().replaceAll(' ', '');
  const text = OLD_SPELLINGS.get(compact) ?? compact.replace(/^(?=[\d.]+%$)/, 'soon,fail=');
  if (text === 'never') return null;
  const [, when, counting, amount = ''] = RULE.exec(text) ?? [];
  const limit = Number.parseFloat(amount);
  const percent = amount.endsWith('%');
  if (!(limit > 0) || (percent && limit > 100)) {
    throw new UserError(
      `${label}: ${JSON.stringify(typed)} is not a halt rule; write it like never, now,fail=1 or soon,fail=50%`,
    );
  }
  return { when, counting, limit, percent } as HaltRule;
}

export function describeHaltRule(rule: HaltRule): string {
  return `${rule.when},${rule.counting}=${rule.limit}${rule.percent ? '%' : ''}`;
}

export function isTriggered(rule: HaltRule, counts: HaltCounts): boolean {
  const count = counts[rule.counting];
  return count > 0 && count >= limitInJobs(rule, counts);
}

export interface ExitFacts {
  readonly rule: HaltRule | null;
  readonly counts: HaltCounts;
  /** The status of the job that triggered the rule, or null if none did. */
  readonly triggerStatus: number | null;
  /** Failures that are in none of the counts, but do count in the exit status. */
  readonly ignoredFailures: number;
}

/** GNU parallel's exit status. */
export function exitStatusOf({ rule, counts, triggerStatus, ignoredFailures }: ExitFacts): number {
  const failed = counts.done - counts.success + ignoredFailures;
  const asCount = (failures: number): number => Math.min(failures, MOST_COUNTED_FAILURES);
  const asPercentOf = (jobs: number): number =>
    failed === 0 ? 0 : Math.ceil((failed * 100) / (jobs + ignoredFailures));
  if (!rule) return asCount(failed);
  if (triggerStatus === null) return rule.percent ? asPercentOf(counts.done) : asCount(failed);
  if (rule.counting === 'success') return asCount(failed - counts.fail);
  if (limitInJobs(rule, counts) === 1) return triggerStatus || asCount(failed - counts.fail);
  return rule.percent ? asPercentOf(counts.total) : asCount(failed);
}

function limitInJobs(rule: HaltRule, counts: HaltCounts): number {
  return rule.percent ? (rule.limit * counts.total) / 100 : rule.limit;
}
