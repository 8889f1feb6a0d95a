// Records of WARC 1.1 (ISO 28500), each gzipped by itself so that a reader can begin at any of them.
import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { gunzipSync, gzipSync } from 'node:zlib';

export type Fields = Readonly<Record<string, string | undefined>>;

export interface WarcRecord {
  readonly fields: Fields;
  readonly block: Buffer;
}

export interface HttpMessage {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Fields;
  readonly body: Buffer;
}

const HEAD_END = '\r\n\r\n';

export function digestOf(bytes: Buffer): string {
  return `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
}

function headOf(first: string, fields: Fields): string {
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value.replace(/[\r\n]+/g, ' ')}`,
  );
  return [first, ...lines].join('\r\n') + HEAD_END;
}

function split(bytes: Buffer, encoding: BufferEncoding): [first: string, fields: Fields, rest: Buffer] {
  const end = bytes.indexOf(HEAD_END);
  const [first = '', ...lines] = bytes.toString(encoding, 0, end).split('\r\n');
  const fields = lines.map((line) => [line.slice(0, line.indexOf(':')), line.slice(line.indexOf(':') + 2)]);
  return [first, Object.fromEntries(fields), bytes.subarray(end + HEAD_END.length)];
}

export function newRecord(type: string, at: number, fields: Fields, block: Buffer): WarcRecord {
  const own = { 'WARC-Type': type, 'WARC-Record-ID': `<urn:uuid:${randomUUID()}>`, 'WARC-Date': new Date(at).toJSON() };
  const ofBlock = { 'WARC-Block-Digest': digestOf(block), 'Content-Length': String(block.length) };
  return { fields: { ...own, ...fields, ...ofBlock }, block };
}

export function packRecord({ fields, block }: WarcRecord): Buffer {
  return gzipSync(Buffer.concat([Buffer.from(headOf('WARC/1.1', fields)), block, Buffer.from(HEAD_END)]));
}

export function unpackRecord(member: Buffer): WarcRecord {
  const [, fields, rest] = split(gunzipSync(member), 'utf8');
  return { fields, block: rest.subarray(0, -HEAD_END.length) };
}

export function httpBlock({ status, headers, body }: HttpMessage): Buffer {
  const head = headOf(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, headers);
  return Buffer.concat([Buffer.from(head, 'latin1'), body]);
}

export function httpMessageIn(block: Buffer): HttpMessage {
  const [first, headers, body] = split(block, 'latin1');
  return { status: Number(first.split(' ')[1]), headers, body };
}
