// When an article was published and last changed: from what the page states for programs, then from what it shows.

import { dateStyleOf } from '../dates/date-style.js';
import { type DateStyle, findDates } from '../dates/find-dates.js';
import { onOwnDay } from '../dates/own-day.js';
import { parseStatedDate } from '../dates/stated-date.js';
import { type Declarations, declarationsOf } from './declarations.js';
import type { Layout } from './layout.js';
import { SCORE, type ShownDate, shownDates } from './shown-dates.js';
import type { Surroundings } from './surroundings.js';

export interface ArticleDates {
  readonly publishedDate: string | null;
  modifiedDate(): string | null;
}

const PUBLISHED_META =
  /publi(?:sh(?:ed)?|cation)[-_.:]?(?:time|date|at|on)|date[-_.:]?published|pub[-_]?date|[.:]published$|\.issued$|^(?:sailthru\.|citation_)date$/;
/** Sites also put the day of the last change in these, or that of the request. */
const DATE_META = /(?:^|[.:])(?:date|created|date[-_]?created|creation[-_]?date|release_date)$/;
const MODIFIED_META = /modified|updated?[-_]?(?:time|date|at)|dateupdate|lastmod|revised/;
const DATE_IN_SCRIPT =
  /(?:date_?published|publi(?:sh(?:ed)?|cation)_?(?:date|time|at|on)|pub_?date)\\?["']?\s*[:=]\s*\\?["']([^"'\\]{8,40})/i;
/** Only the first is seldom anything but the day of publication. */
const DATES_IN_ADDRESS = [
  /(?<!\d)(?<year>(?:19|20)\d\d)([-/_])(?<month>\d\d?)\2(?<day>\d\d?)(?!\d)/,
  /(?<!\d)(?<day>\d\d)([-_.])(?<month>\d\d)\2(?<year>20\d\d)(?!\d)/,
  /[-/_](?<year>20[012]\d)(?<month>\d\d)(?<day>\d\d)(?![\da-z])/,
];
const LONGEST_SCRIPT = 50_000;

const metasLike = ({ metas }: Declarations, name: RegExp): string[] =>
  [...metas.keys()].filter((key) => name.test(key)).flatMap((key) => metas.get(key) ?? []);

function itemValues({ items }: Declarations, around: Surroundings, property: string): string[] {
  return items(property)
    .filter((node) => node.name === 'meta' || !around.isForeign(node))
    .slice(0, 1)
    .map((node) => node.attribute('content') ?? node.attribute('datetime') ?? node.attribute('title') ?? node.text());
}

function datesIn(addresses: readonly (string | null)[], patterns: readonly RegExp[]): string[] {
  return patterns.flatMap((pattern) =>
    addresses.flatMap((address) => {
      const { year, month, day } = pattern.exec(address ?? '')?.groups ?? {};
      return year ? `${year}-${month}-${day}` : [];
    }),
  );
}

const scriptDates = ({ scripts }: Declarations): string[] =>
  scripts.flatMap((script) => DATE_IN_SCRIPT.exec(script.text().slice(0, LONGEST_SCRIPT))?.[1] ?? []);

const titleDates = ({ title }: Declarations, style: DateStyle): string[] =>
  findDates(title ?? '', style).flatMap(({ iso, hasShortYear }) => (hasShortYear || iso < '1990' ? [] : iso));

const dayOf = (iso: string): string => iso.slice(0, 10);

export function readDates(layout: Layout, around: Surroundings, url: string): ArticleDates {
  const declared = declarationsOf(layout.root);
  const { linked, meta } = declared;
  const style = dateStyleOf(layout.root);
  const parsed = (values: readonly string[]): string[] =>
    [...new Set(values)].map((value) => parseStatedDate(value, style)).filter((iso) => iso !== null);
  let [ranked, rankedFrom]: [ShownDate[], number] = [[], Infinity];
  const shown = (event: 'published' | 'changed', least: number): string[] => {
    if (least < rankedFrom) {
      rankedFrom = least < SCORE.sure ? SCORE.possible : SCORE.sure;
      ranked = shownDates(layout, around, style, rankedFrom);
    }
    return ranked
      .filter((date) => date.isChange === (event === 'changed') && date.score >= least)
      .map(({ iso }) => iso);
  };

  const stated = parsed([
    ...meta('article:published_time'),
    ...linked.texts('datePublished'),
    ...metasLike(declared, PUBLISHED_META),
    ...itemValues(declared, around, 'datePublished'),
    ...linked.texts('dateCreated'),
  ]);
  const vague = (): string[] => parsed(metasLike(declared, DATE_META));
  const addresses = [declared.canonical, ...meta('og:url'), url];
  const inAddress = (): string[] => parsed(datesIn(addresses, DATES_IN_ADDRESS.slice(0, 1)));
  const statedChanges = (): string[] =>
    parsed([
      ...linked.texts('dateModified'),
      ...metasLike(declared, MODIFIED_META),
      ...itemValues(declared, around, 'dateModified'),
    ]);

  const withTime = (iso: string, others: readonly string[]): string =>
    others.find((other) => dayOf(other) === dayOf(iso)) ?? iso;
  const orEarlierShown = (iso: string): string =>
    [...shown('published', SCORE.likely), ...shown('changed', SCORE.sure)].find((other) => dayOf(other) < dayOf(iso)) ??
    iso;

  // From the surest to the least sure. A page that gives only its last change has that as its date.
  const sources: (() => readonly string[])[] = [
    () => stated,
    () => shown('published', SCORE.sure).map((iso) => withTime(iso, vague())),
    () => vague().slice(0, 1).map(orEarlierShown),
    () => inAddress().map((iso) => withTime(iso, shown('published', SCORE.possible))),
    () => shown('published', SCORE.likely),
    () => parsed(scriptDates(declared)),
    () => shown('changed', SCORE.plausible),
    () => shown('published', SCORE.plausible),
    statedChanges,
    () => parsed(datesIn(addresses, DATES_IN_ADDRESS)),
    () => shown('published', SCORE.possible),
    () => titleDates(declared, style),
  ];
  const published = sources.reduce<string | undefined>((found, source) => found ?? source()[0], undefined);
  const others = (): string[] => [...stated, ...vague(), ...shown('published', SCORE.sure), ...inAddress()];
  return {
    publishedDate: published ? onOwnDay(published, others) : null,
    modifiedDate: () => statedChanges()[0] ?? shown('changed', SCORE.possible)[0] ?? null,
  };
}
