import { webUrl } from '../../crawl/redirects.js';

export type ListLine = { readonly line: number } & (
  | { readonly url: string }
  | { readonly problem: string; readonly text: string }
);

const MAX_LINE_CHARACTERS = 16_384;
const LINE = /([^\r\n]*)(?:\r*\n|\r|$)/g;
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;
/** Comments and headings; Markdown's fences and rules; a spreadsheet's empty rows. */
const NO_ENTRY = /^(?:["']?#|\/\/\s|<!--.*-->$|```|~~~|[-=*_|:,;"\s]*$)/;
const BULLET = /^(?:(?:[-*+•>]|\d{1,9}[.)]|\[[ xX]\])\s+)+/;
const MARKDOWN_LINK =
  /(!?)\[(?:[^[\]]|\[[^[\]]*\])*\]\(\s*(<[^<>]*>|(?:[^\s()]|\([^\s()]*\))+)(?:\s+["'][^()]*["'])?\s*\)/g;
const BARE_URL = /(?<=^|[\s<"'`“‘(|*_,;:])(?:https?:\/\/|(?<=^["'`<]?)www\.)[^\s<>"`“”]+/gi;
/** What may follow a bare URL. Any other word may be the rest of a URL with a space in it. */
const AFTER_URL = /^(?:$|[<>"`“”]|\s*\t|\s+(?:[-–—|([:,;<"]|\/\/|https?:\/\/))/i;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', "'": "'", '‘': '’', '*': '*', _: '_', '|': '|' };

function withoutWrapping(url: string, before: string): string {
  let end = url.length;
  while (',;'.includes(url[end - 1] ?? '.')) end -= 1;
  for (let at = before.length - 1; at >= 0 && CLOSERS[before[at] ?? ''] === url[end - 1]; at -= 1) end -= 1;
  return url.slice(0, end);
}

/** The URLs as written, or why there is none. */
function urlsIn(text: string): string[] | string {
  const links = [...text.matchAll(MARKDOWN_LINK)].filter(([, image]) => !image);
  if (links.length > 0) return links.map(([, , target = '']) => target.replace(/^<|>$/g, ''));
  const bare = [...text.matchAll(BARE_URL)];
  if (bare.length === 0) return 'is no URL; start it with http:// or https://';
  if (bare.some((found) => !AFTER_URL.test(text.slice(found.index + found[0].length)))) {
    return 'has words after its URL; write a space in a URL as %20, and put # before a note';
  }
  return bare.map((found) => withoutWrapping(found[0], text.slice(0, found.index)));
}

/** Reads a list as people keep one: with comments, bullets, Markdown links and notes. Duplicates are left in. */
export function* readUrlList(list: string): Generator<ListLine> {
  let line = 0;
  for (const [, written = ''] of list.matchAll(LINE)) {
    line += 1;
    if (written.length > MAX_LINE_CHARACTERS) {
      yield { line, text: written, problem: `is over ${MAX_LINE_CHARACTERS} characters long; write one URL a line` };
      continue;
    }
    const text = written.replace(INVISIBLE, '').trim().replace(BULLET, '');
    if (NO_ENTRY.test(text)) continue;
    const note = text.search(/\s#(?![^[]*\]\()/);
    const found = urlsIn(note < 0 ? text : text.slice(0, note).trimEnd());
    if (typeof found === 'string') yield { line, text, problem: found };
    else {
      for (const typed of found) {
        const url = webUrl(typed.replace(/^(?=www\.)/i, 'https://'));
        yield url === null ? { line, text, problem: 'is no valid http or https URL' } : { line, url };
      }
    }
  }
}
