import type { FieldProfile, Sighting, ValueKind } from '../../model/crawl-profile.js';
import { shortened } from '../../text/wording.js';
import { Commonest } from './commonest.js';
import { kindOf, sizeStep } from './value-kinds.js';

const VARIETY_SAMPLE = 200;
const KEY_END_CHARACTERS = 80;
const QUOTED_CHARACTERS = 40;

export function textOf(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Stands for a text of any length when texts are compared. */
export function keyOf(text: string): string {
  if (text.length <= 2 * KEY_END_CHARACTERS) return text;
  const middle = text.length >> 1;
  return `${text.slice(0, KEY_END_CHARACTERS)}${text.length}${text.slice(middle, middle + 20)}${text.slice(-KEY_END_CHARACTERS)}`;
}

/** The kinds, sizes and variety of one field's values. */
export class ValueTally {
  readonly #kinds: Partial<Record<ValueKind, Sighting & { count: number }>> = {};
  readonly #sizes: Record<number, number> = {};
  readonly #commonest = new Commonest();
  readonly #firstValues = new Set<string>();
  #count = 0;
  #smallest = Number.POSITIVE_INFINITY;
  #largest = 0;
  #smallestAt: string | undefined;
  #largestAt: string | undefined;

  add(value: unknown, url: string | undefined): void {
    const text = textOf(value);
    const kind = kindOf(value);
    const seen = this.#kinds[kind];
    if (seen) seen.count += 1;
    else this.#kinds[kind] = { count: 1, url, what: shortened(text, QUOTED_CHARACTERS) };

    const key = keyOf(text);
    this.#commonest.add(key, url);
    if (++this.#count <= VARIETY_SAMPLE) this.#firstValues.add(key);

    const size = typeof value === 'number' ? Math.abs(value) : text.length;
    if (size === 0 || !Number.isFinite(size)) return;
    const step = sizeStep(size);
    this.#sizes[step] = (this.#sizes[step] ?? 0) + 1;
    if (size < this.#smallest) [this.#smallest, this.#smallestAt] = [size, url];
    if (size > this.#largest) [this.#largest, this.#largestAt] = [size, url];
  }

  get profile(): Omit<FieldProfile, 'of' | 'filled' | 'emptyAt'> {
    return {
      kinds: this.#kinds,
      sizes: this.#sizes,
      smallestAt: this.#smallestAt,
      largestAt: this.#largestAt,
      commonest: this.#count === 0 ? { count: 0 } : this.#commonest.sighting,
      variety: this.#firstValues.size / Math.min(Math.max(this.#count, 1), VARIETY_SAMPLE),
    };
  }
}
