import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { errorMessage } from '../../errors/user-error.js';
import { limitBehind } from '../resources/process-limits.js';

/** Linux's flag for a descriptor that only names a file; Node has no constant for it. */
const O_PATH = 0o10000000;
const BATCH = 16;

export interface Pipe {
  readonly readable: Readable;
  /** For the child. Close it once the child has been spawned. */
  readonly writeEnd: number;
}

/**
 * Real pipes for children's output. Node hands out sockets instead, and on Linux a child then fails at
 * `echo oops > /dev/stderr` or `scrapy crawl -o /dev/stdout`. Each is a deleted FIFO, opened afresh for every job.
 */
export class PipePool {
  readonly #idle: number[] = [];
  #available = process.platform === 'linux';

  /** Null where Node's sockets must do. */
  open(): Pipe | null {
    if (this.#available && this.#idle.length === 0) this.#refill();
    const anchor = this.#idle.pop();
    if (anchor === undefined) return null;
    const path = `/proc/self/fd/${anchor}`;
    const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writeEnd = openSync(path, constants.O_WRONLY);
    const readable = new Socket({ fd: readEnd, readable: true, writable: false });
    // Without an end of file, some process still holds the other end, and would write into the next job's output.
    readable.once('close', () => (readable.readableEnded ? this.#idle.push(anchor) : closeSync(anchor)));
    return { readable, writeEnd };
  }

  close(): void {
    for (const anchor of this.#idle.splice(0)) closeSync(anchor);
  }

  #refill(): void {
    let folder: string | undefined;
    try {
      folder = mkdtempSync(join(tmpdir(), 'parallel-crawl-'));
      const paths = Array.from({ length: BATCH }, (_, index) => `${folder}/${index}`);
      execFileSync('mkfifo', paths, { stdio: 'ignore' });
      for (const path of paths) this.#idle.push(openSync(path, O_PATH));
    } catch (error) {
      // A shortage of files or processes passes, unlike a missing mkfifo.
      this.#available = limitBehind(errorMessage(error)) !== undefined;
    } finally {
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  }
}
