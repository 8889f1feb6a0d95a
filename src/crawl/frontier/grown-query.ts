// Some pagers make each link by adding to the address of the page, so `?page=2` links to `?page=2&page=3`, without end.
// To refuse such links would lose the later pages, so each is cut down to what it adds.
import { unescape as percentDecode } from 'node:querystring';

const PAGER_NAME = /^(?:[\w-]*page[\w-]*|p|pg|pn|start|offset|skip|seite|pagina)$/i;
/** What is left of an `&amp;` that was escaped once too often, perhaps again at each step. */
const STRAY_ESCAPE = /^(?:amp(?:;|%(?:25)*3B))+/i;
/** A filter may rightly be given twice, as in `tag=a&tag=b`. */
const MOST_VALUES = 2;

interface Parameter {
  readonly name: string;
  readonly pair: string;
  readonly written: string;
}

function parametersOf(query: string): Parameter[] {
  return query
    .split(/&|\?(?=[\w-]+=)/)
    .filter(Boolean)
    .map((written) => {
      const pair = written.replace(STRAY_ESCAPE, '');
      return { name: pair.split('=', 1)[0] ?? '', pair, written };
    });
}

/** As `from=/list?from=/list`, where each link carries the address of the page before. */
function holdsItself({ name, pair }: Parameter): boolean {
  const value = percentDecode(pair.slice(name.length + 1));
  return value.includes(`?${name}=`) || value.includes(`&${name}=`);
}

/** Of a link's parameters of one name, those that stay. `before` are the page's own of that name. */
function keptOf(name: string, now: readonly Parameter[], before: readonly Parameter[]): readonly Parameter[] {
  if (before.length === 0) return now;
  const added = now.filter(({ pair }) => !before.some((old) => old.pair === pair));
  if (added.some(holdsItself)) return [];
  if (now.length <= before.length || /(?:\]|%5D)$/i.test(name)) return now;
  const isFilter = added.length > 0 && now.length <= MOST_VALUES && !PAGER_NAME.test(name);
  return isFilter ? now : (added.length > 0 ? added : now).slice(-1);
}

/** A link from the page at `from`, without what it only repeats of that page's query. */
export function withoutGrowth(url: string, from: string): string {
  const start = from.indexOf('?') + 1;
  if (start === 0 || !url.startsWith(from.slice(0, start))) return url;
  const [now, before] = [parametersOf(url.slice(start)), parametersOf(from.slice(start))];
  const kept = new Set(
    [...new Set(now.map(({ name }) => name))].flatMap((name) => {
      const isNamed = (one: Parameter): boolean => one.name === name;
      return keptOf(name, now.filter(isNamed), before.filter(isNamed));
    }),
  );
  if (kept.size === now.length && now.every(({ pair, written }) => pair === written)) return url;
  const query = now.flatMap((one) => (kept.has(one) ? one.pair : [])).join('&');
  return url.slice(0, query === '' ? start - 1 : start) + query;
}
