import type { Admission } from './policy/admission.js';
import type { RunningJobs } from './running-jobs.js';

/** Tells the operator why jobs wait, once for each kind of shortage. */
export class ShortageNotices {
  readonly #notice: (message: string) => void;
  readonly #told = new Set<'memory' | 'limit'>();

  constructor(notice: (message: string) => void) {
    this.#notice = notice;
  }

  ofAdmission(admission: Admission, running: RunningJobs): void {
    if (admission === 'over-ceiling') this.ofLimit(running.limit);
    if (admission !== 'no-memory') return;
    this.#once('memory', `Memory is short, with ${running.availableMb} MB available: new jobs wait until they fit.`);
  }

  ofLimit(limit: string | undefined): void {
    this.#once('limit', `No more jobs fit under ${limit}, so the others wait. Raise it to run more at once.`);
  }

  #once(shortage: 'memory' | 'limit', message: string): void {
    if (!this.#told.has(shortage)) this.#notice(message);
    this.#told.add(shortage);
  }
}
