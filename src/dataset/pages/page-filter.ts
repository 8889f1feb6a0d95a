import type { RetentionPolicy } from '../../model/page-lists.js';

/** A page must pass every part that is given. */
export interface PageFilter {
  /** It has all of them. */
  readonly tags?: readonly string[] | undefined;
  readonly policy?: RetentionPolicy | undefined;
  readonly spider?: string | undefined;
  /** Leaves out the pages of spiders. */
  readonly listedOnly?: boolean | undefined;
  readonly identities?: readonly string[] | undefined;
  /** Part of the URL, in any case, where `*` stands for anything. */
  readonly match?: string | undefined;
  readonly fetchedBefore?: number | undefined;
  readonly includeGone?: boolean | undefined;
}

export interface Condition {
  readonly sql: string;
  readonly values: readonly unknown[];
}

export function allOf(conditions: readonly Condition[]): Condition {
  return {
    sql: conditions.map(({ sql }) => sql).join(' AND ') || '1',
    values: conditions.flatMap(({ values }) => values),
  };
}

export function containing(text: string): string {
  return `%${text.replace(/[\\%_]/g, '\\$&')}%`;
}

/** For a query in which `pages` is called `p`. */
export function conditionOf(filter: PageFilter): Condition {
  const { tags = [], policy, spider, listedOnly, identities, match, fetchedBefore, includeGone } = filter;
  const given: [sql: string, value: unknown][] = [
    ['p.policy = ?', policy],
    ['p.spider = ?', spider],
    ['p.spider = ?', listedOnly || policy ? '' : undefined],
    ['p.identity IN (SELECT value FROM json_each(?))', identities && JSON.stringify(identities)],
    [`p.url LIKE ? ESCAPE '\\'`, match && containing(match).replaceAll('*', '%')],
    ['p.fetched_at < ?', fetchedBefore],
    ['p.gone_at IS ?', includeGone ? undefined : null],
    ...tags.map((tag): [string, string] => ['EXISTS (SELECT 1 FROM json_each(p.tags) WHERE value = ?)', tag]),
  ];
  return allOf(given.filter(([, value]) => value !== undefined).map(([sql, value]) => ({ sql, values: [value] })));
}
