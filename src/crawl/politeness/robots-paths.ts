// Matches a URL against the paths of robots.txt, in one pass over the URL for each rule.

export interface PathRule {
  readonly allows: boolean;
  /** ASCII, with any other byte percent-encoded. */
  readonly path: string;
}

/**
 * The rules in their order of precedence, one to a line: a digit of flags, then the pattern. One string takes a
 * fraction of the memory of an object for each rule, and can be stored as it is.
 */
export type RuleTable = string;

const ALLOWS = 1;
/** The rule names a query, in which a slash is the same as its escape. */
const HAS_QUERY = 2;
/** The rule is about the escapes themselves, so neither side is decoded. */
const AS_SPELLED = 4;

// Stand-ins for a `*` or `$` that is meant literally. A URL holds no control character.
const LITERAL: Readonly<Record<string, string>> = { '*': '\x01', $: '\x02' };
/** These mean something else when they are escaped. */
const DELIMITERS = '/?&=+;#%';
const STRAY_PERCENT = /%(?![\da-f]{2})/i;
const ESCAPED_LETTER_OR_DIGIT = /%(?:3\d|[46][1-9a-f]|[57][\da])/i;

function decoded(sequence: string): string {
  const character = String.fromCharCode(Number.parseInt(sequence.slice(1), 16));
  const isPlain = character > ' ' && character <= '~' && !DELIMITERS.includes(character);
  return isPlain ? (LITERAL[character] ?? character) : sequence.toUpperCase();
}

/** The one spelling in which a URL and a rule with these flags are compared. */
function normalized(path: string, flags: number): string {
  const text = path.replace(/%[\da-f]{2}/gi, flags & AS_SPELLED ? (sequence) => sequence.toUpperCase() : decoded);
  return flags & HAS_QUERY ? text.replace(/\?.*/, (query) => query.replaceAll('%2F', '/')) : text;
}

function lineOf({ allows, path }: PathRule): string {
  // RFC 9309 reads `Allow: /%62` as `/b` and Google's tests do not, so such a rule allows only what both agree on.
  const isSpelled = STRAY_PERCENT.test(path) || (allows && ESCAPED_LETTER_OR_DIGIT.test(path));
  const flags = (allows ? ALLOWS : 0) | (path.includes('?') ? HAS_QUERY : 0) | (isSpelled ? AS_SPELLED : 0);
  return `${flags}${normalized(path.replace(/\$(?!$)/g, LITERAL.$ ?? ''), flags)}\n`;
}

/** The longest rule comes first, and of two as long the one that allows. */
export function ruleTable(rules: readonly PathRule[]): RuleTable {
  const rank = (line: string): number => 2 * line.length + (Number(line[0]) & ALLOWS);
  return [...new Set(rules.map(lineOf))].sort((a, b) => rank(b) - rank(a)).join('');
}

/** Taking each piece at its first place leaves the most room for the rest, so nothing is ever tried twice. */
function matches(pattern: string, path: string): boolean {
  const end = pattern.endsWith('$') ? pattern.length - 1 : pattern.length;
  const isAnchored = end < pattern.length;
  for (let from = 0, at = 0; ; ) {
    const star = pattern.indexOf('*', from);
    const piece = pattern.slice(from, star < 0 ? end : star);
    if (star < 0 && isAnchored) return from === 0 ? path === piece : path.slice(at).endsWith(piece);
    const found = from > 0 ? path.indexOf(piece, at) : path.startsWith(piece) ? 0 : -1;
    if (found < 0 || star < 0) return found >= 0;
    at = found + piece.length;
    from = star + 1;
  }
}

/** `path` is a URL's path and query. */
export function tableAllows(table: RuleTable, path: string): boolean {
  const literal = path.replace(/[*$]/g, (character) => LITERAL[character] ?? character);
  const spellings: string[] = [];
  for (let start = 0; start < table.length; ) {
    const end = table.indexOf('\n', start);
    const flags = Number(table[start]);
    spellings[flags] ??= normalized(literal, flags);
    if (matches(table.slice(start + 1, end), spellings[flags])) return (flags & ALLOWS) !== 0;
    start = end + 1;
  }
  return true;
}
