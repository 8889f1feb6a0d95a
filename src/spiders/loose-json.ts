// Reads JSON that may be broken, as far as it goes. Libraries skip what they cannot parse, and a secret may be in that.
import { parsedJson } from '../text/parsed-json.js';
import { MAX_NESTING } from './json-limits.js';
import type { FieldPath } from './problem.js';
import { isNoteKey } from './spellings.js';

export interface Token {
  /** A stray is in an object, and neither a key nor a key's value. An opening is that of an object or a list. */
  readonly kind: 'key' | 'value' | 'stray' | 'comment' | 'opening';
  readonly start: number;
  /** From 1. */
  readonly line: number;
  readonly raw: string;
  /** Without quotes and escapes. */
  readonly text: string;
  readonly isJson: boolean;
  /** A stray and a comment have that of the place where they stand. */
  readonly path: FieldPath;
}

export interface LooseJson {
  readonly tokens: readonly Token[];
  /** Its brackets pair up and nothing strays, so that the paths can be trusted. */
  readonly isSound: boolean;
}

interface Frame {
  readonly path: FieldPath;
  readonly isList: boolean;
  readonly notes: Map<string, number>;
  entries: number;
  key?: string | undefined;
}

/** Every token below a key repeats it in its path. */
const LONGEST_STEP = 100;
const SPACE = /\s+/y;
const COMMENT = /(?:\/\/|#)[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const QUOTED = /"[^"\\\n]*(?:\\.?[^"\\\n]*)*"?|'[^'\n]*'?|[“”][^“”\n]*[“”]?/y;
const LITERAL = /(?:true|false|null|-?\d[\d.eE+-]*)(?=[\s,}\]/]|$)/y;
const BARE_KEY = /[^\s:,{}[\]"]+/y;
const BARE_VALUE = /[^\s,}\]"]+(?: +[^\s,}\]"]+)*/y;
const COLON_NEXT = /\s*:/y;

/** The quotes that a token has before and after its text, either of which may be missing. */
export function quotesOf(raw: string): [string, string] {
  const opening = /^["'“”]/.exec(raw)?.[0] ?? '';
  return [opening, (opening && /["'“”]$/.exec(raw.slice(1))?.[0]) || ''];
}

function wordOf(raw: string): Pick<Token, 'raw' | 'text' | 'isJson'> {
  const value = parsedJson(raw);
  if (value !== undefined) return { raw, text: typeof value === 'string' ? value : raw, isJson: true };
  const [opening, closing] = quotesOf(raw);
  const inner = raw.slice(opening.length, raw.length - closing.length);
  return { raw, text: inner.replace(/\\(["\\])/g, '$1'), isJson: false };
}

/** `source` has LF for its line ends. */
export function readLoosely(source: string): LooseJson {
  const tokens: Token[] = [];
  const frameAt = (path: FieldPath, isList: boolean): Frame => ({ path, isList, notes: new Map(), entries: 0 });
  const outside = frameAt([], false);
  const open: Frame[] = [];
  let [start, line, isSound, mayBeBareKey, hasBegun] = [0, 1, true, true, false];
  const match = (pattern: RegExp, at = start): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(source)?.[0];
  };
  const top = (): Frame => open.at(-1) ?? outside;
  const here = ({ path, key }: Frame = top()): FieldPath => (key === undefined ? path : [...path, key]);

  /** Undefined where no value belongs. */
  function takePlace(): FieldPath | undefined {
    const frame = top();
    const step = frame.isList ? frame.entries++ : frame.key;
    frame.key = undefined;
    if (step !== undefined && frame.path.length < MAX_NESTING) return [...frame.path, step];
    if (!hasBegun) return [];
    isSound = false;
    return undefined;
  }

  function closeLists(): void {
    for (; top().isList; open.pop()) isSound = false;
  }

  function readMark(mark: string): void {
    if (mark === '{' || mark === '[') {
      const path = takePlace();
      if (path) tokens.push({ kind: 'opening', start, line, raw: mark, text: mark, isJson: true, path });
      open.push(frameAt(path ?? top().path, mark === '['));
      hasBegun = true;
    } else if (mark === ',') top().key = undefined;
    else if (mark !== ':') {
      if (mark === '}') closeLists();
      if (top().isList !== (mark === ']') || !open.pop()) isSound = false;
    }
    mayBeBareKey = mark === '{' || mark === ',';
  }

  function readWord(): string {
    const wantsValue = top().isList || top().key !== undefined;
    const inQuotes = match(QUOTED);
    const raw = inQuotes ?? match(LITERAL) ?? match(wantsValue ? BARE_VALUE : BARE_KEY) ?? source.charAt(start);
    const word = { start, line, ...wordOf(raw) };
    const isKey = top().key === undefined && (inQuotes || mayBeBareKey) && match(COLON_NEXT, start + raw.length);
    if (isKey) {
      closeLists();
      const [frame, key] = [top(), word.text.slice(0, LONGEST_STEP)];
      // Notes may repeat, and each needs a path of its own.
      const count = isNoteKey(key) ? (frame.notes.get(key) ?? 0) + 1 : 1;
      frame.notes.set(key, count);
      frame.key = count > 1 ? `${key} (${count})` : key;
      tokens.push({ ...word, kind: 'key', path: here() });
    } else {
      const place = here();
      const path = hasBegun ? takePlace() : undefined;
      isSound &&= path !== undefined;
      tokens.push({ ...word, kind: path ? 'value' : 'stray', path: path ?? place });
    }
    mayBeBareKey = false;
    return raw;
  }

  while (start < source.length) {
    const comment = match(COMMENT);
    if (comment)
      tokens.push({ kind: 'comment', start, line, raw: comment, text: comment, isJson: false, path: here() });
    const skipped = comment ?? match(SPACE);
    const mark = source.charAt(start);
    if (skipped !== undefined) {
      const breaks = skipped.split('\n').length - 1;
      line += breaks;
      mayBeBareKey ||= breaks > 0;
      start += skipped.length;
    } else if ('{}[],:'.includes(mark)) {
      readMark(mark);
      start += 1;
    } else start += readWord().length;
  }
  return { tokens, isSound: isSound && open.length === 0 && hasBegun };
}

export function valueOfToken({ raw, text, isJson }: Token): unknown {
  return isJson ? JSON.parse(raw) : text;
}

/** The value that the tokens spell. Objects under a repeated key are merged, and of other values the last counts. */
export function treeOf(
  tokens: readonly Token[],
  leafOf: (token: Token, index: number, earlier: unknown) => unknown = valueOfToken,
): unknown {
  const holder: { root?: unknown } = {};
  for (const [index, token] of tokens.entries()) {
    if ((token.kind !== 'value' && token.kind !== 'opening') || token.path.includes('__proto__')) continue;
    const steps = ['root', ...token.path];
    const last = steps.pop() ?? '';
    const own = (value: unknown, step: string | number): unknown =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;
    const parent = steps.reduce<unknown>(own, holder);
    if (typeof parent !== 'object' || parent === null || Array.isArray(parent) !== (typeof last === 'number')) continue;
    const earlier = own(parent, last);
    const isList = token.raw === '[';
    if (token.kind === 'value') Reflect.set(parent, last, leafOf(token, index, earlier));
    else if (typeof earlier !== 'object' || earlier === null || Array.isArray(earlier) !== isList)
      Reflect.set(parent, last, isList ? [] : {});
  }
  return holder.root;
}

/** The text with some of its tokens spelled anew. */
export function respelled(
  source: string,
  tokens: readonly Token[],
  spell: (token: Token, index: number) => string,
): string {
  let end = 0;
  const parts = tokens.map((token, index) => {
    const before = source.slice(end, token.start);
    end = token.start + token.raw.length;
    return before + spell(token, index);
  });
  return parts.join('') + source.slice(end);
}
