import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import type { StopPolicy } from '../../model/stop-policy.js';
import { type FileLock, tryLock } from '../file-lock.js';
import { JobJournal } from './job-journal.js';
import { JobProcess, type ProcessSpec, type ProcessSurroundings } from './job-process.js';
import { PipePool } from './pipe-pool.js';
import type { ProcessEntry } from './process-table.js';
import { ProcessTree } from './process-tree.js';
import { supervisorFile } from './supervisor-files.js';
import { systemProcessTable } from './system-process-table.js';
import { startWatchdog, type Watchdog } from './watchdog.js';

/** Spawns a supervisor's children and sees to it that none outlives it. While it is open, the supervisor is alive. */
export class ProcessKeeper {
  readonly supervisor: string = randomBytes(8).toString('hex');
  readonly #lock: FileLock;
  readonly #watchdog: Watchdog;
  readonly #surroundings: ProcessSurroundings;
  #spawned = 0;

  constructor(folder: string, policy: StopPolicy) {
    try {
      mkdirSync(folder, { recursive: true });
      const lock = tryLock(supervisorFile(folder, this.supervisor, 'lock'));
      if (!lock) throw new UserError(`cannot lock files in ${folder}; keep the data folder on a local disk`);
      this.#lock = lock;
      const journal = new JobJournal(supervisorFile(folder, this.supervisor, 'jobs'), policy);
      this.#surroundings = { table: systemProcessTable('younger'), journal, pipes: new PipePool(), policy };
    } catch (error) {
      throw explainStorageFault(error, folder);
    }
    this.#watchdog = startWatchdog(folder, this.supervisor);
  }

  spawn(spec: ProcessSpec, policy: StopPolicy = this.#surroundings.policy): JobProcess {
    this.#spawned += 1;
    return new JobProcess(spec, `${this.supervisor}.${this.#spawned}`, { ...this.#surroundings, policy });
  }

  snapshot(): ProcessEntry[] {
    return this.#surroundings.table.snapshot();
  }

  /** Call after the run's end is on record: from here on, others take the supervisor for dead. */
  async close(): Promise<void> {
    const { table, journal, pipes, policy } = this.#surroundings;
    if (!policy.keepDescendants) {
      const everything = { mark: this.supervisor, root: null, keepDescendants: false, rootIsRecent: false };
      await new ProcessTree(table, everything).end(policy.steps);
    }
    pipes.close();
    journal.discard();
    this.#lock.release();
    await this.#watchdog.dismiss();
  }
}
