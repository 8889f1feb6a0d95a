// What differs between two showings of one wall: the address that was asked for, ids, tokens and times.
import { hash } from 'node:crypto';
import { percentDecoded } from '../links/percent-encoding.js';

const LABELLED_ID = /(?:\b(?:id|ref|reference|token|session|trace|incident|request)\s?[:#=]|\bid\b)[\s#]*[\w.:-]+/gi;
const RUN_WITH_DIGIT = /(?<![\w.:+/=-])[a-z_.:+/=-]*\d[\w.:+/=-]*/gi;
const TOKEN = /^(?=.*\d).{8}|\d{5}|\d:\d\d|\d[a-z]+\d|[a-z]\d+[a-z]/i;
/** What no person reads: a hash, a long run of letters and digits, or a time to the second. */
const MACHINE_TOKEN = /(?=\d*[a-f])[a-f\d]{8}|[a-z\d]{10}|\d:\d\d:\d\d/i;
const PRICE = /^\d{1,5}\.\d\d\.?$/;
const OTHER_VIEW = /^(?:amp|print|index|default|mobile|share)$/i;
const TRACKING = /^(?:utm_.*|.*clid|ref|source|src|from|via|sid|session.*|share|print|amp|page|lang|view|output)$/i;

export const digest = (text: string): string => hash('sha1', text, 'base64').slice(0, 12);

/** The ways in which a page may quote its address. */
export function echoesOf({ href, pathname, search }: URL, mayBeEscaped: boolean): string[] {
  const slug = pathname.split('/').findLast(Boolean) ?? '';
  const forms = [href, search && pathname + search, pathname, /[-_]/.test(slug) ? slug : ''].filter(
    (form) => form.length > 1,
  );
  const decoded = href.includes('%') ? forms.map((form) => Buffer.from(percentDecoded(form), 'latin1').toString()) : [];
  return (mayBeEscaped ? forms.map(encodeURIComponent) : []).concat(decoded, forms);
}

export const isLabelledId = (text: string): boolean => text.search(LABELLED_ID) >= 0;

function without(token: RegExp, text: string, echoes: readonly string[]): string {
  const bare = echoes.reduce((rest, echo) => rest.replaceAll(echo, ''), text).replace(LABELLED_ID, '');
  return /\d/.test(bare)
    ? bare.replace(RUN_WITH_DIGIT, (run) => (run.length > 3 && token.test(run) && !PRICE.test(run) ? '' : run))
    : bare;
}

/** Small numbers and prices stay, since real pages may differ in nothing else. */
export const withoutVarying = (text: string, echoes: readonly string[]): string => without(TOKEN, text, echoes);

/** Dates, times of day, codes and numbers of up to nine digits stay too. */
export const withoutTokens = (text: string, echoes: readonly string[]): string => without(MACHINE_TOKEN, text, echoes);

/** The part of an address that names the page, and so is the same in `/a/slug`, `/b/slug/amp` and `/slug?from=feed`. */
export function nameIn(url: URL): string {
  const { pathname, search } = url;
  const segments = pathname.split('/').map((segment) => segment.replace(/\.[a-z]{3,5}$/i, ''));
  const named = segments.filter((segment) => segment && !OTHER_VIEW.test(segment));
  const last = named.at(-1) ?? '';
  const id = named.findLast((segment) => /^\d{5,}$/.test(segment));
  if (id !== undefined || /[-_\d]/.test(last)) return id ?? last;
  const query = search ? [...url.searchParams].filter(([key]) => !TRACKING.test(key)) : [];
  return [named.findLast((segment) => /^\d+$/.test(segment)), last, ...query.flat()].join(' ');
}
