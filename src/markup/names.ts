// A page has thousands of tags and attributes, and a few dozen names for them. Each name is kept once.

const LONGEST_KEPT = 80;
const SLOTS = 2048;

/** Takes one more character into the hash that `NameTable` asks for, which starts at 0. */
export const hashed = (hash: number, code: number): number => (Math.imul(hash, 31) + code) | 0;

/** The copy that V8 keeps of a property's name. It compares with a literal at once, and keeps no page alive. */
export function interned(text: string): string {
  const holder: Record<string, number> = Object.create(null);
  holder[text] = 0;
  return Object.keys(holder)[0] as string;
}

/** Finds a name by its place in a page. A Map would need it cut out and hashed again. */
export class NameTable {
  private readonly written = new Array<string>(SLOTS).fill('');
  private readonly names = new Array<string>(SLOTS).fill('');

  constructor(private readonly ignoresCase: boolean) {}

  /** A new name takes the slot of whichever was there before. */
  at(source: string, start: number, end: number, hash: number): string {
    const slot = (hash ^ (hash >>> 12)) & (SLOTS - 1);
    const known = this.written[slot] as string;
    let at = known.length === end - start ? start : -1;
    while (at >= 0 && at < end && source.charCodeAt(at) === known.charCodeAt(at - start)) at++;
    return at === end ? (this.names[slot] as string) : this.learn(source.slice(start, end), slot);
  }

  private learn(text: string, slot: number): string {
    const name = this.ignoresCase && /[A-Z]/.test(text) ? text.toLowerCase() : text;
    if (text.length > LONGEST_KEPT) return name;
    // Both are made first, since a page's time limit may strike in any call.
    const [written, kept] = [interned(text), interned(name)];
    this.written[slot] = written;
    this.names[slot] = kept;
    return kept;
  }
}
