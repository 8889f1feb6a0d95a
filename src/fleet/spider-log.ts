import { appendFileSync, closeSync, fstatSync, openSync, renameSync, statSync } from 'node:fs';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorMessage } from '../errors/user-error.js';
import { MB } from '../model/units.js';

/** Past this, a log becomes SPIDER.log.1 and starts again, so that one spider cannot fill the disk in a night. */
const ROTATE_BYTES = 256 * MB;

/** Where the next output will begin. Null if that cannot be told, which never costs the crawl either. */
export function sizeOfLog(file: string): number | null {
  try {
    return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  } catch {
    return null;
  }
}

export function rotatedLogFile(file: string): string {
  return `${file}.1`;
}

/** A spider's output, byte for byte. A log that cannot be written never costs the crawl. */
export class SpiderLog {
  readonly #file: string;
  readonly #rotateBytes: number;
  readonly #onFault: (message: string) => void;
  #descriptor: number | null = null;
  #size = 0;

  constructor(file: string, onFault: (message: string) => void, rotateBytes: number = ROTATE_BYTES) {
    this.#file = file;
    this.#onFault = onFault;
    this.#rotateBytes = rotateBytes;
    this.#guarded(() => this.#open());
  }

  append(lines: Buffer): void {
    this.#guarded(() => {
      if (this.#descriptor !== null && this.#size >= this.#rotateBytes) {
        this.close();
        renameSync(this.#file, rotatedLogFile(this.#file));
        this.#open();
      }
      if (this.#descriptor !== null) appendFileSync(this.#descriptor, lines);
      this.#size += lines.length;
    });
  }

  close(): void {
    if (this.#descriptor !== null) closeSync(this.#descriptor);
    this.#descriptor = null;
  }

  #open(): void {
    this.#descriptor = openSync(this.#file, 'a');
    this.#size = fstatSync(this.#descriptor).size;
  }

  #guarded(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.close();
      this.#onFault(errorMessage(explainStorageFault(error, this.#file)));
    }
  }
}
