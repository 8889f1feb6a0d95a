/** Enough for the names of one site. */
const SLOTS = 4096;
const [FIRST_HASH, SECOND_HASH, MARKS, CELLS] = [0, 1, 2, 3];

/**
 * Joins the marks of a text's tokens, such as the names in a `class`. A site's pages use the same few over and over, so
 * each token's marks are remembered under a 64-bit hash. That takes one pass, and makes no strings.
 */
export class TokenMarks {
  private readonly known = new Int32Array(SLOTS * CELLS);
  private readonly breaks = new Uint8Array(0x80);

  /** `separator` matches one character that is no part of a token. */
  constructor(
    private readonly separator: RegExp,
    private readonly marksOfToken: (token: string) => number,
  ) {
    for (let code = 0; code < this.breaks.length; code++) this.breaks[code] = Number(this.isSeparator(code));
  }

  /** Of the first `end` characters. */
  in(text: string, end: number): number {
    const { known, breaks } = this;
    let marks = 0;
    for (let start = 0, at = 0; start < end; start = ++at) {
      let first = 1;
      let second = 1;
      for (; at < end; at++) {
        const code = text.charCodeAt(at);
        if (code < 0x80 ? breaks[code] === 1 : this.isSeparator(code)) break;
        first = Math.imul(first ^ code, 0x01000193);
        second = Math.imul(second ^ (second >>> 15) ^ code, 0x2c1b3c6d);
      }
      if (at === start) continue;
      const slot = ((second >>> 16) % SLOTS) * CELLS;
      if (known[slot + FIRST_HASH] !== first || known[slot + SECOND_HASH] !== second) {
        known[slot + MARKS] = this.marksOfToken(text.slice(start, at));
        known[slot + FIRST_HASH] = first;
        known[slot + SECOND_HASH] = second;
      }
      marks |= known[slot + MARKS] as number;
    }
    return marks;
  }

  private isSeparator(code: number): boolean {
    return this.separator.test(String.fromCharCode(code));
  }
}
