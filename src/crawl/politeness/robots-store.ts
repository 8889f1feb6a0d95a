import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorMessage, UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import { type RobotsRules, rulesOf } from './robots-rules.js';

const MEMORY_BUDGET = 4 * MB;
/** Room for the most that is read of a robots.txt, even if every byte of it must be escaped. */
const SLOT_BYTES = 4 * MB;

interface OnDisk {
  readonly slot: number;
  readonly length: number;
  readonly crawlDelaySeconds: number;
}

/**
 * Each origin's rules. Those past a budget wait in a temporary file, because dropping them would make a crawl of many
 * hosts fetch each robots.txt again and again.
 */
export class RobotsStore {
  readonly #kept = new Map<string, RobotsRules | OnDisk>();
  readonly #freeSlots: number[] = [];
  #slots = 0;
  #bytesInMemory = 0;
  #file: number | undefined;

  get bytesInMemory(): number {
    return this.#bytesInMemory;
  }

  set(origin: string, rules: RobotsRules): void {
    this.delete(origin);
    const fits = this.#bytesInMemory + rules.table.length <= MEMORY_BUDGET;
    if (fits) this.#bytesInMemory += rules.table.length;
    this.#kept.set(origin, fits ? rules : this.#write(rules));
  }

  get(origin: string): RobotsRules | undefined {
    const kept = this.#kept.get(origin);
    if (kept === undefined || 'table' in kept) return kept;
    const bytes = Buffer.allocUnsafe(kept.length);
    readSync(this.#open(), bytes, 0, kept.length, kept.slot * SLOT_BYTES);
    return rulesOf(bytes.toString('latin1'), kept.crawlDelaySeconds);
  }

  delete(origin: string): void {
    const kept = this.#kept.get(origin);
    if (kept === undefined) return;
    this.#kept.delete(origin);
    if ('table' in kept) this.#bytesInMemory -= kept.table.length;
    else this.#freeSlots.push(kept.slot);
  }

  #write({ table, crawlDelaySeconds }: RobotsRules): OnDisk {
    const slot = this.#freeSlots.pop() ?? this.#slots++;
    try {
      if (writeSync(this.#open(), table, slot * SLOT_BYTES, 'latin1') < table.length)
        throw new Error('the disk is full');
    } catch (error) {
      throw new UserError(
        `the rules of robots.txt need a temporary file: ${errorMessage(error)}. Set TMPDIR to a writable folder with room`,
      );
    }
    return { slot, length: table.length, crawlDelaySeconds };
  }

  /** The file loses its name at once, so it goes with the process, however that ends. */
  #open(): number {
    if (this.#file !== undefined) return this.#file;
    const path = join(tmpdir(), `parallel-crawl-robots-${randomUUID()}`);
    this.#file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return this.#file;
  }
}
