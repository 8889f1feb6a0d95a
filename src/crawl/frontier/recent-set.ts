/** Remembers the strings that were met most recently: at least `size` of them, and at most twice that. */
export class RecentSet {
  readonly #size: number;
  #young = new Set<string>();
  #old = new Set<string>();

  constructor(size: number) {
    this.#size = size;
  }

  has(text: string): boolean {
    if (this.#young.has(text)) return true;
    if (!this.#old.has(text)) return false;
    this.add(text);
    return true;
  }

  add(text: string): void {
    if (this.#young.size >= this.#size) {
      this.#old = this.#young;
      this.#young = new Set();
    }
    // A copy, because a slice of a page would keep the whole page in memory.
    this.#young.add(Buffer.from(text).toString());
  }
}
