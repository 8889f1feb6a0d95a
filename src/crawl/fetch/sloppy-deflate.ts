// zlib refuses a gzip or deflate body that lacks its checksum or has something after it. The compressed data marks
// its own end, so such a body can still be told from one that was cut.
import zlib from 'node:zlib';

const MOST_MEMBERS = 1000;
const GZIP_FLAGS = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };

export function isGzip(data: Buffer): boolean {
  return data[0] === 0x1f && data[1] === 0x8b;
}

export function hasZlibHeader(data: Buffer): boolean {
  return data.length > 1 && data.readUInt8(0) % 16 === 8 && data.readUInt16BE(0) % 31 === 0;
}

function inflate(data: Buffer, maxOutputLength: number): { readonly text: Buffer; readonly rest: Buffer } {
  const inflated: unknown = zlib.inflateRawSync(data, { maxOutputLength: Math.max(maxOutputLength, 1), info: true });
  const { buffer, engine } = inflated as { buffer: Buffer; engine: zlib.Zlib };
  return { text: buffer, rest: data.subarray(engine.bytesWritten) };
}

function afterGzipHeader(member: Buffer): Buffer {
  const flags = member.readUInt8(3);
  let at = 10;
  if (flags & GZIP_FLAGS.extra) at += 2 + member.readUInt16LE(at);
  if (flags & GZIP_FLAGS.name) at = member.indexOf(0, at) + 1 || member.length;
  if (flags & GZIP_FLAGS.comment) at = member.indexOf(0, at) + 1 || member.length;
  return member.subarray(flags & GZIP_FLAGS.headerChecksum ? at + 2 : at);
}

function gunzip(data: Buffer, maxBytes: number): Buffer {
  const texts: Buffer[] = [];
  for (let member = data, room = maxBytes; isGzip(member); ) {
    if (texts.length === MOST_MEMBERS) throw new Error('too many members');
    const { text, rest } = inflate(afterGzipHeader(member), room);
    if (rest.length >= 4 && rest.readUInt32LE(0) !== zlib.crc32(text)) throw new Error('wrong checksum');
    texts.push(text);
    room -= text.length;
    member = rest.subarray(8);
  }
  return Buffer.concat(texts);
}

/** For a body that zlib has refused. Throws if it is cut or damaged, or expands past `maxBytes`. */
export function inflateSloppy(data: Buffer, maxBytes: number): Buffer {
  if (isGzip(data)) return gunzip(data, maxBytes);
  if (!hasZlibHeader(data)) throw new Error('not deflate');
  const { text, rest } = inflate(data.subarray(2), maxBytes);
  if (rest.length >= 4) throw new Error('wrong checksum');
  return text;
}
