const shared = Buffer.alloc(64 * 1024);

export interface CodeUnits {
  readonly codes: Uint16Array;
  /** The same memory. */
  readonly bytes: Buffer;
}

const viewsOf = (bytes: Buffer): CodeUnits => ({
  bytes,
  codes: new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2),
});
const sharedViews = viewsOf(shared);

/**
 * The text's UTF-16 codes, at the start of an array that is good until the next call. A loop over them is several times
 * as quick as one with `charCodeAt`, which must find out at each step how the string is stored.
 */
export function codeUnitsOf(text: string): CodeUnits {
  const views = text.length * 2 <= shared.length ? sharedViews : viewsOf(Buffer.alloc(text.length * 2));
  views.bytes.write(text, 'utf16le');
  return views;
}
