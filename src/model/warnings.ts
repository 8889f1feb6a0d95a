/** Every check that a warning can come from. */
export const CHECK_NAMES = [
  'lost-items',
  'field',
  'garbled',
  'repeated',
  'failed-pages',
  'no-links',
  'quiet',
  'errors',
  'cut-short',
  'delivery',
  'hook',
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

/** What a check found wrong. A job that is `ok` and has one is degraded. */
export interface Warning {
  readonly check: CheckName;
  /** The figure, the usual figure, an example and the next step, in one line. */
  readonly message: string;
}

/** `crawl`: we saw its items or pages. `log`: Scrapy's statistics. `exit`: there was only the exit code. */
export type JudgedBy = 'crawl' | 'log' | 'exit';

/** Scrapy's final statistics, as it logged them. */
export type ScrapyStats = Readonly<Record<string, number | string | boolean | null>>;

/** `field, garbled`. */
export function checksIn(warnings: readonly Warning[]): string {
  return [...new Set(warnings.map(({ check }) => check))].join(', ');
}

/** The messages that say more than the job's `detail`, which for a held or failed crawl has its first findings. */
export function messagesBeyond(job: {
  readonly detail: string | null;
  readonly warnings: readonly Warning[];
}): string[] {
  return job.warnings.map(({ message }) => message).filter((message) => !job.detail?.includes(findingOf(message)));
}

/** What a check found, without the next step that follows it in a warning's message or a hold's detail. */
export function findingOf(message: string): string {
  return message.split('; ', 1)[0] ?? message;
}

/** Accepting moves no limit, and mends no delivery or hook, so their messages do not advise it. */
export function isAcceptable({ message }: Warning): boolean {
  return / crawlctl accept \S+ \S+$/.test(message);
}
