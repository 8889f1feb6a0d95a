import { endSurvivors } from '../../../machine/processes/end-survivors.js';
import { isSupervisorAlive, journalledSupervisors } from '../../../machine/processes/supervisor-files.js';

const LIVENESS_MS = 1000;

/** Notices dead supervisors, and frees their spiders once nothing of theirs is left running. */
export class SurvivorRecovery {
  readonly #folder: string;
  readonly #onGone: (supervisor: string) => void;
  readonly #onFault: (error: unknown) => void;
  readonly #seenAliveAt = new Map<string, number>();
  readonly #recoveries = new Map<string, Promise<void>>();

  constructor(folder: string, onGone: (supervisor: string) => void, onFault: (error: unknown) => void) {
    this.#folder = folder;
    this.#onGone = onGone;
    this.#onFault = onFault;
  }

  /** Covers the supervisors that died together with their watchdogs, as in a reboot. */
  checkAll(): void {
    for (const supervisor of journalledSupervisors(this.#folder)) this.isAlive(supervisor);
  }

  /** Asks the kernel, and starts the recovery of one that is dead. */
  isAlive(supervisor: string): boolean {
    if (this.#recoveries.has(supervisor)) return false;
    if (isSupervisorAlive(this.#folder, supervisor)) {
      this.#seenAliveAt.set(supervisor, performance.now());
      return true;
    }
    const recovery = endSurvivors(this.#folder, supervisor, 'unknown');
    this.#recoveries.set(supervisor, recovery.then(() => this.#onGone(supervisor)).catch(this.#onFault));
    return false;
  }

  /** For the many times that a stale answer does no harm. */
  checkNowAndThen(supervisor: string): void {
    const seenAt = this.#seenAliveAt.get(supervisor);
    if (seenAt === undefined || performance.now() - seenAt > LIVENESS_MS) this.isAlive(supervisor);
  }

  async settled(): Promise<void> {
    await Promise.all(this.#recoveries.values());
  }
}
