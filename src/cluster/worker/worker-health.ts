import { MB } from '../../model/units.js';
import { runtimeDir } from '../../model/workspace.js';
import type { WorkerSetup } from './cluster-worker.js';
import { fileFault, spawnFault } from './self-check.js';

const RECHECK_MS = 2000;
/** A runaway job that filled a large disk must not keep the worker out of work once its folder is removed. */
const MOST_WANTED_BYTES = 64 * MB;

/** Knows whether this machine has a fault that would fail any job, and notices when it has passed. */
export class WorkerHealth {
  /** While it is set, the worker takes no jobs. */
  fault: string | undefined;
  readonly #setup: WorkerSetup;
  readonly #onChange: () => void;
  #recheck: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(setup: WorkerSetup, onChange: () => void) {
    this.#setup = setup;
    this.#onChange = onChange;
  }

  /** A quick check of the disk and the descriptors alone. */
  checkFiles(): string | undefined {
    const fault = this.#fileFault(0);
    return fault === null ? undefined : this.#note(fault, 0);
  }

  /** Call before the failed job's folder is removed, which would hide a full disk. A snapshot needs its size again. */
  async checkAfterFailure(folderBytes: number): Promise<string | undefined> {
    const wanted = (bytes: number): number => Math.min(bytes, MOST_WANTED_BYTES);
    return this.fault ?? this.#note(await this.#findFault(wanted(folderBytes)), wanted(2 * folderBytes));
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#recheck);
  }

  #fileFault(bytes: number): string | null {
    return fileFault([this.#setup.scratchDir, runtimeDir(this.#setup.workspace)], bytes);
  }

  async #findFault(bytes: number): Promise<string | null> {
    return this.#fileFault(bytes) ?? spawnFault(this.#setup.children);
  }

  #note(fault: string | null, bytesToRecover: number): string | undefined {
    if (fault === null || this.fault !== undefined) return this.fault;
    this.#change(fault, `warning: taking no jobs until this is mended: ${fault}`);
    this.#recheckLater(bytesToRecover);
    return fault;
  }

  #recheckLater(bytes: number): void {
    if (this.#isClosed) return;
    this.#recheck = setTimeout(async () => {
      if ((await this.#findFault(bytes)) === null) this.#change(undefined, 'The fault has passed; taking jobs again.');
      else this.#recheckLater(bytes);
    }, RECHECK_MS).unref();
  }

  #change(fault: string | undefined, line: string): void {
    this.fault = fault;
    this.#setup.say(line);
    this.#onChange();
  }
}
