import { closeSync, fsyncSync, mkdirSync, openSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import { VERSION } from '../../model/version.js';
import { type ArchivedRequest, ArchiveIndex, type Capture, type Place, REQUEST_FIELD } from './archive-index.js';
import { begunAt, readBytes, recordAt, warcName, warcNames } from './warc-files.js';
import {
  digestOf,
  type HttpMessage,
  httpBlock,
  httpMessageIn,
  newRecord,
  packRecord,
  unpackRecord,
  type WarcRecord,
} from './warc-record.js';

/** What the standard recommends. */
const FILE_BYTES = 1000 * MB;
const REVISIT = 'http://netpreserve.org/warc/1.1/revisit';
const NOTHING = Buffer.alloc(0);

/**
 * One spider's WARC files. The caller must have the spider to itself. A record is written before it is indexed, and
 * before its page reaches the checkpoint, so a kill can only cut off the last one, whose page is then fetched again.
 */
export class Archive {
  readonly folder: string;
  readonly index: ArchiveIndex;
  #open: { readonly name: string; readonly descriptor: number; bytes: number } | undefined;

  /** With `isShared` it is only for reading, and mends nothing, since a crawl may be in the middle of a record. */
  constructor(folder: string, warn: (line: string) => void, { isShared = false }: { isShared?: boolean } = {}) {
    mkdirSync(folder, { recursive: true });
    this.folder = folder;
    this.index = new ArchiveIndex(folder);
    if (!isShared) this.#catchUp(warn);
  }

  /** A body that is here already, or that a 304 stands for, gets a short record that refers to it. */
  put(url: string, request: ArchivedRequest, message: HttpMessage, at: number = Date.now()): void {
    const isUnmodified = message.status === 304;
    const digest = isUnmodified ? this.index.capture(request.keys[0] ?? '')?.digest : digestOf(message.body);
    const original = this.index.body(digest ?? null);
    if (isUnmodified && !original) return;
    const fields = {
      'WARC-Target-URI': url,
      'WARC-Payload-Digest': digest ?? undefined,
      ...(original && {
        'WARC-Profile': `${REVISIT}/${isUnmodified ? 'server-not-modified' : 'identical-payload-digest'}`,
        'WARC-Refers-To': original.id,
        'WARC-Refers-To-Target-URI': original.url,
        'WARC-Refers-To-Date': original.date,
      }),
      [REQUEST_FIELD]: JSON.stringify(request),
      'Content-Type': 'application/http; msgtype=response',
    };
    const block = httpBlock(original ? { ...message, body: NOTHING } : message);
    this.#append(newRecord(original ? 'revisit' : 'response', at, fields, block));
  }

  /** Undefined also if the file with its body has been deleted. */
  find(key: string): Capture | undefined {
    const capture = this.index.capture(key);
    return capture && (capture.digest === null || this.index.body(capture.digest)) ? capture : undefined;
  }

  read({ status, headers, digest }: Capture): HttpMessage {
    const place = this.index.body(digest);
    const stored = place && httpMessageIn(this.#recordIn(place).block);
    return { status, headers: headers ? JSON.parse(headers) : (stored?.headers ?? {}), body: stored?.body ?? NOTHING };
  }

  /** Removes the files that were begun before `time`. A body that has been met again since then moves to a new file. */
  expire(time: number): void {
    const old = warcNames(this.folder).filter((name) => begunAt(name) < time);
    const last = old.at(-1);
    if (last === undefined) return;
    for (const { file, position } of this.index.expire(time, last)) {
      // One that is damaged is left behind, and stored anew when it is next fetched.
      const found = recordAt(join(this.folder, file), position);
      if (typeof found !== 'string') this.#append(found.record);
    }
    if (this.#open) fsyncSync(this.#open.descriptor);
    this.index.dropFilesUpTo(last);
    for (const name of old) rmSync(join(this.folder, name));
  }

  close(): void {
    this.#closeFile();
    this.index.close();
  }

  #recordIn({ file, position, length }: Place): WarcRecord {
    const path = join(this.folder, file);
    const bytes = readBytes(path, position, length);
    try {
      return unpackRecord(bytes);
    } catch {
      throw new UserError(
        `${path} is damaged at byte ${position}; restore it, or delete it to go on without its pages`,
      );
    }
  }

  #append(record: WarcRecord): void {
    if (this.#open && this.#open.bytes >= FILE_BYTES) this.#closeFile();
    if (!this.#open) {
      const name = warcName(Date.now());
      this.#open = { name, descriptor: openSync(join(this.folder, name), 'ax'), bytes: 0 };
      const about = Buffer.from(`software: parallel-crawl/${VERSION}\r\nformat: WARC File Format 1.1\r\n`);
      const fields = { 'WARC-Filename': name, 'Content-Type': 'application/warc-fields' };
      this.#append(newRecord('warcinfo', Date.now(), fields, about));
    }
    const { name: file, descriptor, bytes: position } = this.#open;
    const packed = packRecord(record);
    try {
      writeFileSync(descriptor, packed);
    } catch (error) {
      // Nothing may follow half a record.
      this.#closeFile();
      throw error;
    }
    this.#open.bytes += packed.length;
    this.index.add(record, { file, position, length: packed.length });
  }

  #closeFile(): void {
    if (!this.#open) return;
    const { descriptor } = this.#open;
    this.#open = undefined;
    fsyncSync(descriptor);
    closeSync(descriptor);
  }

  /** Indexes what a kill left out, or everything if a file has been deleted or has shrunk. */
  #catchUp(warn: (line: string) => void): void {
    const sizes = new Map(warcNames(this.folder).map((name) => [name, statSync(join(this.folder, name)).size]));
    if ([...this.index.files()].some(([name, bytes]) => (sizes.get(name) ?? 0) < bytes)) this.index.clear();
    const indexed = this.index.files();
    for (const [file, size] of sizes) {
      const path = join(this.folder, file);
      let position = indexed.get(file) ?? 0;
      while (position < size) {
        const found = recordAt(path, position);
        if (found === 'cut') truncateSync(path, position);
        if (found === 'damaged') warn(`${path} is damaged at byte ${position}, so the rest of it is passed over`);
        if (typeof found === 'string') break;
        this.index.add(found.record, { file, position, length: found.length });
        position += found.length;
      }
      if (statSync(path).size === 0) rmSync(path);
    }
  }
}
