// Python's escapes and character classes, respelled for a JavaScript pattern with the `u` flag.

export interface Spelling {
  /** `(?a)`: `\w`, `\d` and `\s` are ASCII only. */
  readonly ascii: boolean;
  /** Spell out both cases, for `(?i:…)`, which Node 20 lacks. */
  readonly bothCases: boolean;
}

/** The unread rest of a pattern. */
export class Scanner {
  constructor(private rest: string) {}

  get done(): boolean {
    return this.rest === '';
  }

  /** Consumes a match of a pattern that starts with `^`. */
  take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.rest);
    if (match) this.rest = this.rest.slice(match[0].length);
    return match;
  }
}

const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const MAX_FOLDED_RANGE = 0x600;

export const PYTHON_SPACES: string = String.raw`\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;

export function category(letter: string, { ascii }: Spelling): string {
  const lower = letter.toLowerCase();
  if (lower === 'd') return ascii ? '0-9' : String.raw`\p{Nd}`;
  if (lower === 'w') return ascii ? 'A-Za-z0-9_' : String.raw`\p{L}\p{N}_`;
  return ascii ? String.raw`\t-\r ` : PYTHON_SPACES;
}

/** One character, plain or escaped, as its code point. */
export function readCharacter(scanner: Scanner): number {
  const hex = scanner.take(/^\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/);
  if (hex) return Number.parseInt(hex[0].slice(2), 16);
  const octal = scanner.take(/^\\[0-7]{1,3}/);
  if (octal) return Number.parseInt(octal[0].slice(1), 8);
  const [whole = '', backslash, character = ''] = scanner.take(/^(\\)?(.)?/su) ?? [];
  if (!character) throw new Error(backslash ? 'the pattern ends with a lone backslash' : 'a "[" is never closed');
  if (!backslash || !/[a-zA-Z\d]/.test(character)) return character.codePointAt(0) as number;
  const control = CONTROLS[character];
  if (control === undefined) throw new Error(`bad escape ${whole}`);
  return control;
}

function escaped(code: number): string {
  const character = String.fromCodePoint(code);
  return /\w/.test(character) ? character : `\\u{${code.toString(16)}}`;
}

function otherCases(from: number, to: number): string {
  let others = '';
  for (let code = from; code <= Math.min(to, from + MAX_FOLDED_RANGE); code++) {
    const character = String.fromCodePoint(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      if (other !== character && other.length === character.length) others += other;
    }
  }
  return others;
}

export function literal(code: number, { bothCases }: Spelling): string {
  return bothCases ? `[${escaped(code)}${otherCases(code, code)}]` : escaped(code);
}

/** Reads from after "[" through "]". */
export function readClass(scanner: Scanner, spelling: Spelling): string {
  const negated = scanner.take(/^\^/) !== null;
  let members = '';
  const complements: string[] = [];
  do {
    const letter = scanner.take(/^\\([dwsDWS])/)?.[1];
    if (letter) {
      if (scanner.take(/^-(?=[^\]])/)) throw new Error(`\\${letter} cannot start a range; write \\- for a hyphen`);
      if (letter === letter.toLowerCase()) members += category(letter, spelling);
      else complements.push(`[^${category(letter, spelling)}]`);
      continue;
    }
    const from = readCharacter(scanner);
    const to = scanner.take(/^-(?=[^\]])/) ? readCharacter(scanner) : from;
    if (to < from) throw new Error('a range of characters runs backwards');
    members += from === to ? escaped(from) : `${escaped(from)}-${escaped(to)}`;
    if (spelling.bothCases) members += otherCases(from, to);
  } while (!scanner.take(/^\]/));
  if (complements.length === 0) return `[${negated ? '^' : ''}${members}]`;
  // A lookahead, since alternatives that overlap would backtrack exponentially under `*`.
  return `(?:(?${negated ? '!' : '='}${[`[${members}]`, ...complements].join('|')})[^])`;
}
