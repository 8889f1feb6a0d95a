import { UserError } from '../../../errors/user-error.js';
import { alphabetically } from '../../../fleet/policy/order.js';
import type { SpiderSummary } from '../../../model/project.js';
import type { RunOptions } from '../../../model/runs.js';
import type { JobRecord } from '../../../store/job-records.js';
import { nearestName } from '../../../text/names.js';
import { listed } from '../../../text/wording.js';

export interface Member {
  readonly name: string;
  readonly seq: number;
  /** Its job in the run that is being resumed. */
  readonly earlier?: JobRecord | undefined;
}

export type Filters = Pick<RunOptions, 'only' | 'exclude' | 'tag'>;
export type Summaries = ReadonlyMap<string, SpiderSummary>;

/** Space around a name is dropped, and a repeated name runs once. */
export function tidyNames(typed: readonly string[]): string[] {
  return [...new Set(typed.map((name) => name.trim()).filter((name) => name !== ''))];
}

/** `--exclude a,b` is as good as `--exclude a b`. */
function wordsOf(typed: readonly string[] = []): string[] {
  return tidyNames(typed.flatMap((text) => text.split(',')));
}

export function filterOf({ only, exclude, tag }: Filters, summaries: Summaries): (name: string) => boolean {
  const excluded = new Set(wordsOf(exclude));
  const tags = wordsOf(tag);
  return (name) => {
    const spider = summaries.get(name);
    if (only && (only === 'cloudflare') !== (spider?.cloudflare ?? false)) return false;
    return !excluded.has(name) && (tags.length === 0 || tags.some((wanted) => spider?.tags.includes(wanted)));
  };
}

/** A misspelled tag would quietly run nothing, so it is an error. An exclusion may outlive its spider. */
export function checkFilters({ exclude, tag }: Filters, summaries: Summaries, names: readonly string[] = []): string[] {
  const knownTags = [...new Set([...summaries.values()].flatMap((spider) => spider.tags))].sort();
  const unknownTag = wordsOf(tag).find((wanted) => !knownTags.includes(wanted));
  if (unknownTag !== undefined) {
    const remedy = knownTags.length > 0 ? `the tags are ${listed(knownTags)}` : 'give spiders "tags" first';
    throw new UserError(`--tag: no spider has the tag ${unknownTag}; ${remedy}`);
  }
  const known = [...summaries.keys(), ...names];
  return wordsOf(exclude)
    .filter((name) => !known.includes(name))
    .map((name) => {
      const nearest = nearestName(name, known);
      return `--exclude: there is no spider ${name}${nearest ? `; did you mean ${nearest}?` : ''}`;
    });
}

export function activeNames(summaries: Summaries): string[] {
  return [...summaries.values()]
    .filter((spider) => spider.active)
    .map((spider) => spider.name)
    .sort(alphabetically);
}

/** Seq is a spider's place among the names as given, or in the alphabet. */
export function newMembers(names: readonly string[]): Member[] {
  return names.map((name, index) => ({ name, seq: index + 1 }));
}

/** A resumed run keeps its members and their Seq. `current` are a whole project's spiders today. */
export function resumedMembers(
  jobs: readonly JobRecord[],
  current: { readonly names: readonly string[]; readonly admits: (name: string) => boolean } | null,
): Member[] {
  const members = jobs.map((job) => ({ name: job.spider, seq: job.seq, earlier: job }));
  if (!current) return members;
  const before = new Set(members.map(({ name }) => name));
  const today = new Set(current.names);
  const added = current.names.filter((name) => !before.has(name) && current.admits(name));
  const lastSeq = jobs.at(-1)?.seq ?? 0;
  return [
    ...members.filter(({ name }) => today.has(name)),
    ...added.map((name, i) => ({ name, seq: lastSeq + i + 1 })),
  ];
}
