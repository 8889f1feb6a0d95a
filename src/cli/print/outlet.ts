import type { Writable } from 'node:stream';
import { MB } from '../../model/units.js';

const HIGH_WATER_BYTES = MB;
/** How long a reader that takes nothing may hold the spiders up. */
const READER_TIMEOUT_MS = 5000;

type StandardStream = Writable & { isTTY?: boolean; _handle?: { setBlocking?(blocking: boolean): void } };

/** Standard output or error, for a run that must outlast it: it may close, hang up or stop being read. */
export class Outlet {
  /** Takes the text instead, while something else is drawing on the stream. */
  detour: ((text: string) => void) | null = null;
  readonly #stream: Writable;
  #broken = false;
  #stuck = false;
  #drained: Promise<void> | undefined;

  constructor(stream: StandardStream) {
    this.#stream = stream;
    // Node's writes to a terminal block, so Ctrl-S or a stalled ssh link would freeze the supervisor and its timeouts.
    if (stream.isTTY) stream._handle?.setBlocking?.(false);
    stream.on('error', () => {
      this.#broken = true;
    });
  }

  /** For our own few lines, which are never dropped while there is a reader. */
  write(text: string): void {
    if (this.#broken) return;
    if (this.detour) this.detour(text);
    else this.#stream.write(text);
  }

  /** For the spiders' lines. A promise asks for a pause; once the reader is stuck, they go to the logs alone. */
  offer(text: string): Promise<void> | undefined {
    if (this.#stream.writableLength === 0) this.#stuck = false;
    if (this.#broken || this.#stuck) return undefined;
    this.write(text);
    if (this.#stream.writableLength < HIGH_WATER_BYTES) return undefined;
    this.#drained ??= this.#waitForReader();
    return this.#drained;
  }

  #waitForReader(): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        clearTimeout(timer);
        this.#stream.off('drain', resume).off('error', resume);
        this.#drained = undefined;
        resolve();
      };
      const timer = setTimeout(() => {
        this.#stuck = true;
        this.write('Some output is left out here, because it was not being read. The logs have it all.\n');
        resume();
      }, READER_TIMEOUT_MS);
      this.#stream.on('drain', resume).on('error', resume);
    });
  }
}
