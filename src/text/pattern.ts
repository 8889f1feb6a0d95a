// Python's regular expressions, translated so that they match the same text and number their groups the same way.
import { category, literal, readCharacter, readClass, Scanner, type Spelling } from './pattern-characters.js';

const SCOPED_CASE = /\(\?[a-z-]*i[a-z-]*:/;
const UNSUPPORTED: readonly [RegExp, string][] = [
  [/^\(\?>/, 'atomic groups, (?>…), are not supported; use (?:…)'],
  [/^\(\?\(/, 'conditional groups, (?(1)…), are not supported; use alternatives'],
  [/^\\N\{/, 'named characters, \\N{…}, are not supported; write the character itself'],
  [/^\(\?<[^=!]/, 'Python writes a named group as (?P<name>…)'],
  [/^\(\?[aiLmsux]+\)/, 'flags such as (?i) must open the pattern'],
];

class Translator {
  private groups = 0;
  /** The flags outside each open group. */
  private readonly outerFlags: string[] = [];

  constructor(
    private readonly scanner: Scanner,
    private flags: string,
    private readonly foldsByHand: boolean,
  ) {}

  translate(): string {
    let translated = '';
    let repeatable = false;
    while (!this.scanner.done) {
      if (this.scanner.take(/^\(\?#[^)]*\)/)) continue;
      if (this.flags.includes('x') && this.scanner.take(/^(?:[ \t-\r]+|#[^\n]*)/)) continue;
      const quantifier = this.quantifier();
      if (quantifier && !repeatable) throw new Error(`"${quantifier}" has nothing to repeat; ".*" means any text`);
      const structure = quantifier ?? this.anchor() ?? this.opening();
      repeatable = structure === undefined;
      translated += structure ?? this.atom();
    }
    if (this.outerFlags.length > 0) throw new Error('a "(" is never closed');
    return translated;
  }

  private get spelling(): Spelling {
    return { ascii: this.flags.includes('a'), bothCases: this.foldsByHand && this.flags.includes('i') };
  }

  private quantifier(): string | undefined {
    const [, count, manner] = this.scanner.take(/^([*+?]|\{(?:\d+|\d*,\d*)\})([?+]?)/) ?? [];
    if (manner === '+') throw new Error(`possessive repeats, ${count}+, are not supported; drop the last "+"`);
    return count && count.replace('{,', '{0,') + manner;
  }

  private anchor(): string | undefined {
    const token = this.scanner.take(/^(?:[|^$]|\\[AZzbB])/)?.[0];
    const byLine = this.flags.includes('m');
    const word = `[${category('w', this.spelling)}]`;
    switch (token) {
      case '^':
        return byLine ? String.raw`(?<![^\n])` : '^';
      case '$':
        return byLine ? String.raw`(?![^\n])` : String.raw`(?=\n?$)`;
      case '\\A':
        return '^';
      case '\\Z':
      case '\\z':
        return '$';
      case '\\b':
        return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
      case '\\B':
        return `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))`;
      default:
        return token;
    }
  }

  private opening(): string | undefined {
    for (const [syntax, message] of UNSUPPORTED) if (this.scanner.take(syntax)) throw new Error(message);
    const match = this.scanner.take(/^\((?:\?P<([^>]*)>|(\?<?[=!])|\?([aimsux]*)(?:-([imsx]+))?:|(?!\?))/);
    if (!match) return undefined;
    const [, name, lookaround, added, removed = ''] = match;
    this.outerFlags.push(this.flags);
    if (lookaround) return `(${lookaround}`;
    if (added !== undefined) {
      this.flags = [...this.flags, ...added].filter((flag) => !removed.includes(flag)).join('');
      return '(?:';
    }
    this.groups++;
    return name === undefined ? '(' : `(?<${name}>`;
  }

  private atom(): string {
    const { scanner } = this;
    if (scanner.take(/^\)/)) {
      const outer = this.outerFlags.pop();
      if (outer === undefined) throw new Error('a ")" has no "(" before it');
      this.flags = outer;
      return ')';
    }
    const name = scanner.take(/^\(\?P=([^)]*)\)/)?.[1];
    if (name !== undefined) return `\\k<${name}>`;
    const extension = scanner.take(/^\(\?.?/);
    if (extension) throw new Error(`unknown kind of group ${extension[0]}`);
    if (scanner.take(/^\./)) return this.flags.includes('s') ? '[^]' : String.raw`[^\n]`;
    if (scanner.take(/^\[/)) return readClass(scanner, this.spelling);
    const letter = scanner.take(/^\\([dwsDWS])/)?.[1];
    if (letter) return `[${letter === letter.toLowerCase() ? '' : '^'}${category(letter, this.spelling)}]`;
    const group = scanner.take(/^\\(?![0-7]{3})([1-9]\d?)/)?.[1];
    if (!group) return literal(readCharacter(scanner), this.spelling);
    if (Number(group) > this.groups) throw new Error(`\\${group} refers to no earlier group`);
    return `(?:\\${group})`;
  }
}

/** The result keeps no state between searches. Throws an Error that says in one line what is wrong. */
export function compilePattern(source: string): RegExp {
  const scanner = new Scanner(source);
  const flags = scanner.take(/^(?:\(\?[aimsux]+\))*/)?.[0] ?? '';
  const foldsByHand = SCOPED_CASE.test(source);
  const translated = new Translator(scanner, flags, foldsByHand).translate();
  try {
    return new RegExp(translated, flags.includes('i') && !foldsByHand ? 'iu' : 'u');
  } catch (error) {
    // V8's message quotes the translation, which the user never wrote.
    throw new Error((error as Error).message.replace(/^.*: /s, '').toLowerCase());
  }
}
