// A spreadsheet of sites, as one article spider for each row.

import { UserError } from '../../errors/user-error.js';
import { isValidName } from '../../text/names.js';
import { grouped, listed } from '../../text/wording.js';
import { articleSpider } from '../preset.js';
import { quoted } from '../problem.js';
import { siteName, siteUrl } from '../site-address.js';
import { columnsFor, otherColumns } from './columns.js';
import { type Row, readRows } from './read-rows.js';

const MAX_ROWS = 100_000;
const SAMPLE_ROWS = 200;
const DECIMAL_KEY = /(?:DELAY|TIMEOUT|PER_SECOND)$/;
const WHOLE_KEY = /^priority$|(?:COUNT|SIZE|LIMIT)$/;
const GROUPED_DIGITS = /^[1-9]\d{0,2}(?:[.,'\s]\d{3})+$/;
const FLAG_WORDS = new Map(Object.entries({ yes: true, y: true, x: true, on: true, no: false, n: false, off: false }));

export interface SiteList {
  /** Not yet validated. */
  readonly candidates: { readonly input: unknown; readonly source: string }[];
  readonly errors: string[];
  readonly warnings: string[];
}

interface Layout {
  readonly header: Row | undefined;
  readonly urlColumn: number;
  readonly rows: readonly Row[];
}

/** A URL parser takes `3.5` for an address, and a whole row for a path. */
function addressIn(cell: string | undefined): URL | null {
  if (!cell || (!/[a-z]/i.test(cell) && !/^\d+(?:\.\d+){3}/.test(cell))) return null;
  try {
    return siteUrl(cell);
  } catch {
    return null;
  }
}

function layoutOf(rows: readonly Row[]): Layout | null {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const counts = new Map<number, number>();
  for (const { cells } of sample) {
    for (const [column, cell] of cells.entries()) {
      // A name such as `Booking.com` is an address too, but a less likely one.
      if (addressIn(cell)) counts.set(column, (counts.get(column) ?? 0) + (cell.includes('://') ? 2 : 1));
    }
  }
  const [[likeliest] = []] = [...counts].sort(([, one], [, other]) => other - one);
  if (likeliest === undefined) return null;
  const above = sample.slice(
    0,
    sample.findIndex(({ cells }) => addressIn(cells[likeliest])),
  );
  const urlColumnOf = ({ cells }: Row): number | undefined => columnsFor('url', cells).find((one) => counts.has(one));
  const header =
    above.findLast((row) => urlColumnOf(row) !== undefined) ??
    above.findLast(({ cells }) => cells[likeliest] && otherColumns(cells, likeliest).size > 0);
  const urlColumn = (header && urlColumnOf(header)) ?? likeliest;
  return { header, urlColumn, rows: header ? rows.slice(rows.indexOf(header) + 1) : rows };
}

/** The right separator gives a header, and rows that split evenly around an address. */
function plausibility(sample: readonly Row[]): number {
  const { header, urlColumn = 0, rows = [] } = layoutOf(sample) ?? {};
  const sites = rows.filter(({ cells }) => addressIn(cells[urlColumn]));
  const isEven = sites.every(({ cells }) => cells.length > 1 && cells.length === (header ?? sites[0])?.cells.length);
  return sites.length === 0 ? 0 : sites.length + (header ? SAMPLE_ROWS : 0) + (isEven ? 0.5 : 0);
}

function nameFrom(cell: string | undefined, url: URL): string {
  // A Mac may save an accent as a character of its own, which nobody types.
  const typed = cell?.normalize();
  if (typed && isValidName(typed)) return typed;
  const words = typed?.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  return words?.join('_') ?? siteName(url);
}

function cellValue(key: string, cell: string): unknown {
  if (key === 'tags') return cell.split(/[,;|]/).flatMap((tag) => tag.trim() || []);
  if (DECIMAL_KEY.test(key)) return cell.replace(/^(0(?=,)|\d+(?!,\d{3}$)),(\d+)$/, '$1.$2');
  const isFlag = /^active$|_(?:ENABLED|OBEY)$|^(?:USE|ALLOW|INFINITE)_/.test(key);
  return (isFlag ? FLAG_WORDS.get(cell.toLowerCase()) : undefined) ?? cell;
}

function definitionOf(url: URL, cells: readonly string[], columns: ReadonlyMap<string, number>): object {
  const given = [...columns].flatMap(([key, column]) =>
    cells[column] ? [[key, cellValue(key, cells[column])] as const] : [],
  );
  const isSetting = ([key]: readonly [string, unknown]): boolean => key === key.toUpperCase();
  const settings = given.filter(isSetting);
  return {
    ...articleSpider(url),
    ...Object.fromEntries(given.filter((entry) => !isSetting(entry))),
    name: nameFrom(cells[columns.get('name') ?? -1], url),
    ...(settings.length > 0 && { settings: Object.fromEntries(settings) }),
  };
}

/** `12.000` is twelve thousand in one country's spreadsheet and twelve in another's. */
function ambiguousNumber(cells: readonly string[], columns: ReadonlyMap<string, number>): string | undefined {
  const found = [...columns].find(([key, column]) => WHOLE_KEY.test(key) && GROUPED_DIGITS.test(cells[column] ?? ''));
  return found && `${found[0]}: is ${quoted(cells[found[1]])}; write a whole number with no separators`;
}

function unusedColumns({ header, urlColumn, rows }: Layout, columns: ReadonlyMap<string, number>): string | null {
  if (!header) {
    const hasMore = rows.some(({ cells }) => cells.filter(Boolean).length > 1);
    return hasMore ? 'no header was found, so only the addresses were read; add one, such as url,name,tags' : null;
  }
  const used = new Set([urlColumn, ...columns.values()]);
  const unused = header.cells.filter((heading, column) => heading && !used.has(column)).map(quoted);
  return unused.length > 0 ? `columns that were not used: ${listed(unused)}` : null;
}

export function readSiteList(text: string, label: string): SiteList {
  const layout = layoutOf(readRows(text, label, plausibility));
  if (!layout) throw new UserError(`${label}: no web address was found; list the sites in a column headed url`);
  if (layout.rows.length > MAX_ROWS) throw new UserError(`${label}: over ${grouped(MAX_ROWS)} rows; split the file`);
  const { header, urlColumn, rows } = layout;
  const columns = otherColumns(header?.cells ?? [], urlColumn);
  const unused = unusedColumns(layout, columns);
  const list: SiteList = { candidates: [], errors: [], warnings: unused === null ? [] : [`${label}: ${unused}`] };
  const seen = new Map<string, number>();
  for (const { number, cells } of rows) {
    const source = `${label}, row ${number}`;
    const cell = cells[urlColumn];
    const url = addressIn(cell);
    const ambiguity = ambiguousNumber(cells, columns);
    if (!url) {
      const fault = cell ? `${quoted(cell)} is not a web address` : 'has no address';
      if (cell !== header?.cells[urlColumn] || !cell)
        list.errors.push(`${source}: ${fault}; write one like news.example`);
    } else if (header && cells.slice(header.cells.length).some(Boolean)) {
      list.errors.push(`${source}: has more cells than the header; put quotes around a value that holds the separator`);
    } else if (ambiguity) {
      list.errors.push(`${source}: ${ambiguity}`);
    } else {
      const input = definitionOf(url, cells, columns);
      const key = JSON.stringify(input);
      if (seen.has(key)) list.warnings.push(`${source}: repeats row ${seen.get(key)}`);
      else list.candidates.push({ input, source });
      seen.set(key, seen.get(key) ?? number);
    }
  }
  return list;
}
