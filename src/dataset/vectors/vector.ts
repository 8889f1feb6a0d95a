/** Of length 1, or all zeros. */
export type Vector = Float32Array;

/** The cosine of the angle between them. */
export function similarity(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at += 1) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

export function normalised(numbers: ArrayLike<number>): Vector {
  const vector = Float32Array.from(numbers);
  const length = Math.sqrt(similarity(vector, vector)) || 1;
  return vector.map((number) => number / length);
}

export function between(a: Vector, b: Vector): Vector {
  return normalised(a.map((number, at) => number + (b[at] as number)));
}

export function bytesOf(vector: Vector): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
}

/** For a blob from SQLite, which has a buffer of its own and so is aligned. */
export function vectorIn(bytes: Buffer): Vector {
  return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.byteLength / Float32Array.BYTES_PER_ELEMENT);
}
