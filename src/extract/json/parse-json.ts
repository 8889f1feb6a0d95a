// JSON.parse alone would round long ids, and would build a tree of any size and depth.
import { TextDecoder } from '@exodus/bytes/encoding.js';
import type { Json } from '../../model/definition.js';
import { encodingNamed } from '../../text/encoding-name.js';
import { grouped } from '../../text/wording.js';
import type { FetchedPage } from '../page-reader.js';

const MAX_DEPTH = 200;
const MAX_VALUES = 2_000_000;
/** What some APIs put first, so that no other site can load their answer as a script. */
const SCRIPT_GUARD = /^\s*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)?\s*/;
const OUTSIDE_TEXT = /["[\]{},]|(?<![\d.eE+-])-?\d{16,400}(?![\d.eE])/g;
const INSIDE_TEXT = /["\\]|[^ -\uffff]/g;
const ASSIGNED_VALUE = /^\s*[[{]|[=(]\s*[[{]/;

/** The object or list that opens at `start`, with long whole numbers as texts and raw line breaks escaped. */
function checkedValue(text: string, start: number): { readonly source: string; readonly end: number } {
  let [source, copied, at, depth, values, isInText] = ['', start, start, 0, 0, false];
  const replace = (token: string): void => {
    source += text.slice(copied, at - token.length) + (isInText ? JSON.stringify(token).slice(1, -1) : `"${token}"`);
    copied = at;
    values += 1;
  };
  do {
    const pattern: RegExp = isInText ? INSIDE_TEXT : OUTSIDE_TEXT;
    pattern.lastIndex = at;
    const [token] = pattern.exec(text) ?? [];
    if (token === undefined) throw new SyntaxError('it ends too early');
    at = pattern.lastIndex;
    if (token === '"') isInText = !isInText;
    else if (token === '\\') at += 1;
    else if (token === ']' || token === '}') depth -= 1;
    else if (token === '[' || token === '{') [depth, values] = [depth + 1, values + 1];
    else if (token === ',') values += 1;
    else if (isInText || !Number.isSafeInteger(Number(token))) replace(token);
    if (depth > MAX_DEPTH) throw new RangeError(`the JSON is nested more than ${MAX_DEPTH} deep`);
    if (values > MAX_VALUES) {
      throw new RangeError(`the JSON has more than ${grouped(MAX_VALUES)} values; ask the API for smaller pages`);
    }
  } while (depth > 0);
  return { source: source + text.slice(copied, at), end: at };
}

export function answerText({ body, contentType = '' }: Pick<FetchedPage, 'body' | 'contentType'>): string {
  const byMark = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' }[body.toString('hex', 0, 2)];
  const declared = encodingNamed(/charset=["']?([\w-]+)/i.exec(contentType)?.[1] ?? '');
  return new TextDecoder(byMark ?? declared ?? 'utf-8').decode(body);
}

/** Whatever its Content-Type says, since many APIs call theirs HTML. Throws for anything but an object or a list. */
export function parseAnswer(page: Pick<FetchedPage, 'body' | 'contentType'>): Json {
  const text = answerText(page);
  const start = SCRIPT_GUARD.exec(text)?.[0].length ?? 0;
  if (text[start] !== '{' && text[start] !== '[') {
    const what = start === text.length ? 'is empty' : text[start] === '<' ? 'is markup' : 'is no object or list';
    throw new Error(`JSON was expected, and the answer ${what}`);
  }
  try {
    const { source, end } = checkedValue(text, start);
    if (text.slice(end).trim() !== '') throw new SyntaxError('more text follows its end');
    return JSON.parse(source);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // V8 quotes the text, which would make a reason of its own for each page.
    throw new Error(`the JSON is damaged${/^(?:it|more) /.test(error.message) ? `: ${error.message}` : ''}`);
  }
}

/** The first object or list in a script or an attribute, as in `window.state = {…};`. Null where that is no JSON. */
export function parseEmbedded(text: string): Json {
  const opening = ASSIGNED_VALUE.exec(text);
  const starts = [opening ? opening.index + opening[0].length - 1 : -1, text.indexOf('{')];
  for (const start of new Set(starts.filter((index) => index >= 0))) {
    try {
      return JSON.parse(checkedValue(text, start).source);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return null;
}
