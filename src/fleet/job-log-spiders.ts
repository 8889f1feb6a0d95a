import type { JobLogRow } from './job-log.js';

/** Stands for the name in a pattern; no command line can hold it. */
export const NAME_SLOT = '\0';

export interface LoggedSpiders {
  /** For each spider that has a row: whether any of its rows is a success. */
  readonly succeeded: ReadonlyMap<string, boolean>;
  /** Rows in which no spider's name could be found. */
  readonly unreadRows: number;
}

/**
 * Reads each row's spider from the place of the name in its command. `patterns` are the run's own logged commands
 * with NAME_SLOT for the name. Quotes, a `cd … &&` in front and flags at the end make no difference.
 */
export function spidersOfRows(rows: readonly JobLogRow[], patterns: readonly string[]): LoggedSpiders {
  // The last two read a log of ScrapAI or Scrapy for a fleet that has moved to our crawler.
  const matchers = [...new Set(patterns), `scrapai crawl ${NAME_SLOT}`, `scrapy crawl ${NAME_SLOT}`].map(matcherOf);
  matchers.sort((a, b) => b.source.length - a.source.length);
  const succeeded = new Map<string, boolean>();
  let unreadRows = 0;
  for (const row of rows) {
    const command = bare(row.command);
    const spider = matchers.map((matcher) => matcher.exec(command)?.[1]).find((name) => name !== undefined);
    if (spider === undefined) unreadRows += 1;
    else succeeded.set(spider, row.succeeded || (succeeded.get(spider) ?? false));
  }
  return { succeeded, unreadRows };
}

/** Everything up to the first name must be there, and then the rest of the name's own word. */
function matcherOf(pattern: string): RegExp {
  const [before = '', ...after] = bare(pattern).split(NAME_SLOT);
  const wordEnd = (after.join(NAME_SLOT).split(' ', 1)[0] ?? '').split(NAME_SLOT).map(escaped).join('\\1');
  const start = before === '' ? '^' : '(?:^|[ /])';
  return new RegExp(`${start}${escaped(before)}([\\p{L}\\p{M}\\p{N}_.-]{1,200}?)${wordEnd}(?: |$)`, 'u');
}

function bare(command: string): string {
  return command
    .replace(/['"\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function escaped(text: string): string {
  return text.replace(/[$()*+.?[\]^{|}]/g, '\\$&');
}
