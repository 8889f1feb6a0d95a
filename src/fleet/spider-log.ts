import { appendFileSync, closeSync, fstatSync, openSync, renameSync } from 'node:fs';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorMessage } from '../errors/user-error.js';
import { MB } from '../model/units.js';

/** Past this, a log becomes SPIDER.log.1 and starts again, so that one spider cannot fill the disk in a night. */
const ROTATE_BYTES = 256 * MB;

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
        renameSync(this.#file, `${this.#file}.1`);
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
