// When an article was published and last changed: from what the page states for programs, then from what it shows.

import { dateStyleOf } from '../dates/date-style.js';
import { findDates } from '../dates/find-dates.js';
import { onOwnDay } from '../dates/own-day.js';
import { parseStatedDate } from '../dates/stated-date.js';
import { type Declarations, declarationsOf } from './declarations.js';
import type { Layout } from './layout.js';
import { type ShownDate, SURE, shownDates } from './shown-dates.js';
import type { Surroundings } from './surroundings.js';

export interface ArticleDates {
  readonly publishedDate: string | null;
  readonly modifiedDate: string | null;
}

const PUBLISHED_META =
  /publi(?:sh(?:ed)?|cation)[-_.:]?(?:time|date|at|on)|date[-_.:]?published|pub[-_]?date|[.:]published$|\.issued$|^(?:sailthru\.|citation_)date$/;
/** Sites also put the day of the last change in these, or that of the request. */
const DATE_META = /(?:^|[.:])(?:date|created|date[-_]?created|creation[-_]?date|release_date)$/;
const MODIFIED_META = /modified|updated?[-_]?(?:time|date|at)|dateupdate|lastmod|revised/;
const DATE_IN_SCRIPT =
  /(?:date_?published|(?:first_?)?publi(?:sh(?:ed)?|cation)_?(?:date|time|at)|pub_?date)\\?["']?\s*[:=]\s*\\?["']([^"'\\]{8,40})/i;
const DATE_IN_ADDRESS = /(?<!\d)((?:19|20)\d\d)([-/])(\d\d?)\2(\d\d?)(?!\d)/;
const LONGEST_SCRIPT = 50_000;

const metasLike = ({ metas }: Declarations, name: RegExp): string[] =>
  [...metas].flatMap(([key, values]) => (name.test(key) ? values : []));

function itemValues({ items }: Declarations, around: Surroundings, property: string): string[] {
  return items(property)
    .filter((node) => node.name === 'meta' || !around.isForeign(node))
    .slice(0, 1)
    .map((node) => node.attribute('content') ?? node.attribute('datetime') ?? node.attribute('title') ?? node.text());
}

function addressDates({ canonical, meta }: Declarations, url: string): string[] {
  return [canonical, ...meta('og:url'), url].flatMap((address) => {
    const [, year, , month, day] = DATE_IN_ADDRESS.exec(address ?? '') ?? [];
    return year ? `${year}-${month}-${day}` : [];
  });
}

const scriptDates = ({ scripts }: Declarations): string[] =>
  scripts.flatMap((script) => DATE_IN_SCRIPT.exec(script.text().slice(0, LONGEST_SCRIPT))?.[1] ?? []);

export function readDates(layout: Layout, around: Surroundings, url: string): ArticleDates {
  const declared = declarationsOf(layout.root);
  const { linked, meta } = declared;
  const style = dateStyleOf(layout.root);
  const parsed = (values: readonly string[]): string[] =>
    values.flatMap((value) => parseStatedDate(value, style) ?? []);
  let ranked: ShownDate[] | undefined;
  const shown = (isChange: boolean, least: number): string[] => {
    ranked ??= shownDates(layout, around, style);
    return ranked.filter((date) => date.isChange === isChange && date.score >= least).map(({ iso }) => iso);
  };

  const stated = parsed([
    ...meta('article:published_time'),
    ...linked.texts('datePublished'),
    ...metasLike(declared, PUBLISHED_META),
    ...itemValues(declared, around, 'datePublished'),
    ...linked.texts('dateCreated'),
  ]);
  const vague = parsed(metasLike(declared, DATE_META));
  const inAddress = parsed(addressDates(declared, url));
  const [statedChange] = parsed([
    ...linked.texts('dateModified'),
    ...metasLike(declared, MODIFIED_META),
    ...itemValues(declared, around, 'dateModified'),
  ]);

  const sources: (() => readonly string[])[] = [
    () => stated,
    // A meta tag of the same day adds the time.
    () => shown(false, SURE).map((iso) => vague.find((other) => other.startsWith(iso.slice(0, 10))) ?? iso),
    () => vague.map((iso) => shown(true, SURE).find((other) => other.slice(0, 10) < iso.slice(0, 10)) ?? iso),
    () => inAddress.map((iso) => shown(false, 0).find((other) => other.startsWith(iso.slice(0, 10))) ?? iso),
    () => shown(false, 3),
    () => parsed(scriptDates(declared)),
    () => shown(true, 2),
    () => shown(false, 2),
    () => (statedChange ? [statedChange] : []),
    () => shown(false, 0),
    () =>
      findDates(declared.title ?? '', style).flatMap(({ iso, hasShortYear }) =>
        hasShortYear || iso < '1990' ? [] : iso,
      ),
  ];
  const published = sources.reduce<string | undefined>((found, source) => found ?? source()[0], undefined);
  return {
    publishedDate: published
      ? onOwnDay(published, () => [...stated, ...vague, ...shown(false, SURE), ...inAddress])
      : null,
    modifiedDate: statedChange ?? shown(true, 0)[0] ?? null,
  };
}
