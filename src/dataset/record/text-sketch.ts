// One-permutation MinHash over runs of characters, so that it works for scripts without spaces too.
import { codeUnitsOf } from '../../text/code-units.js';

const BUCKETS = 64;
const RUN = 16;
const SHORTEST_TEXT = 120;
const EMPTY = 0xffffffff;
const BASE = 31;
/** BASE to the power of RUN, in 32 bits. */
const LEAVING = Array.from({ length: RUN }).reduce<number>((power) => Math.imul(power, BASE), 1);

/** 128 bytes that stand for a text. Null for one so short that likeness would mean little. */
export function sketchOf(text: string): Buffer | null {
  if (text.length < SHORTEST_TEXT) return null;
  const least = new Uint32Array(BUCKETS).fill(EMPTY);
  const { codes } = codeUnitsOf(text);
  let rolling = 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const leaving = at < RUN ? 0 : Math.imul(codes[at - RUN] as number, LEAVING);
    rolling = (Math.imul(rolling, BASE) + (codes[at] as number) - leaving) | 0;
    const mixed = Math.imul(rolling ^ (rolling >>> 16), 0x85ebca6b);
    const hash = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0;
    const bucket = hash >>> 26;
    if (hash < (least[bucket] as number)) least[bucket] = hash;
  }
  const sketch = Buffer.alloc(BUCKETS * 2);
  for (let bucket = 0; bucket < BUCKETS; bucket++) sketch.writeUInt16LE((least[bucket] as number) & 0xffff, bucket * 2);
  return sketch;
}

/** An estimate of the share of their runs that two texts have in common, from 0 to 1. */
export function similarity(one: Buffer | null, other: Buffer | null): number {
  if (!one || !other) return 0;
  let [same, filled] = [0, 0];
  for (let at = 0; at < one.length; at += 2) {
    const [left, right] = [one.readUInt16LE(at), other.readUInt16LE(at)];
    if (left === 0xffff && right === 0xffff) continue;
    filled += 1;
    if (left === right) same += 1;
  }
  return same / filled;
}
