import { literalPattern } from '../text/literal-pattern.js';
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
export function spidersOfRows(rows: readonly JobLogRow[], patterns: readonly string[], project: string): LoggedSpiders {
  const spiderOf = nameReader(new Set(patterns.map(bare)), project);
  const succeeded = new Map<string, boolean>();
  let unreadRows = 0;
  for (const row of rows) {
    const spider = spiderOf(bare(row.command));
    if (spider === undefined) unreadRows += 1;
    else succeeded.set(spider, row.succeeded || (succeeded.get(spider) ?? false));
  }
  return { succeeded, unreadRows };
}

function nameReader(patterns: ReadonlySet<string>, project: string): (command: string) => string | undefined {
  // The last two read a log of ScrapAI or Scrapy for a fleet that has moved to our crawler.
  const matchers = [...patterns, `scrapai crawl ${NAME_SLOT}`, `scrapy crawl ${NAME_SLOT}`].map(matcherOf);
  matchers.sort((a, b) => b.source.length - a.source.length);
  const ownProjects = [project, ...new Set([...patterns].map(projectOf))];
  return (command) => {
    // Thousands of spiders may each have a command of their own, and trying each on every row would take minutes.
    const lastWordAt = command.lastIndexOf(' ') + 1;
    if (patterns.has(command.slice(0, lastWordAt) + NAME_SLOT)) return command.slice(lastWordAt);
    const name = matchers.find((matcher) => matcher.test(command))?.exec(command)?.[1];
    // Two projects may share a job log, and a spider's name.
    const named = projectOf(command) ?? project;
    return name && ownProjects.some((own) => own?.replaceAll(NAME_SLOT, name) === named) ? name : undefined;
  };
}

function projectOf(command: string): string | undefined {
  return / --project[ =](\S+)/.exec(command)?.[1];
}

/** Everything up to the first name must be there, and then the rest of the name's own word. */
function matcherOf(pattern: string): RegExp {
  const [before = '', ...after] = pattern.split(NAME_SLOT);
  const wordEnd = (after.join(NAME_SLOT).split(' ', 1)[0] ?? '').split(NAME_SLOT).map(literalPattern).join('\\1');
  const start = before === '' ? '^' : '(?:^|[ /])';
  return new RegExp(`${start}${literalPattern(before)}([\\p{L}\\p{M}\\p{N}_.-]{1,200}?)${wordEnd}(?: |$)`, 'u');
}

function bare(command: string): string {
  return command
    .replace(/['"\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
