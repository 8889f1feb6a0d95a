import { LocalJob } from '../../../src/fleet/local-job.js';
import type { FakeClock } from './fake-clock.js';

/** What a spider's process does on one launch. */
export interface Behaviour {
  /** Time paused does not count. */
  seconds?: number;
  exitCode?: number;
  memoryMb?: number;
  /** From then on its page count stands still. */
  stallsAfter?: number;
  /** How long it takes to obey a stop. */
  stopSeconds?: number;
  /** The launch throws this. */
  launchError?: Error;
}

class FakeProcess {
  readonly behaviour: Behaviour;
  readonly ended;
  exited = false;
  readonly #clock: FakeClock;
  #exit;
  #workedMs = 0;
  #workingSince: number | null = null;
  #cancelExit = () => {};

  constructor(behaviour: Behaviour, clock: FakeClock) {
    this.behaviour = behaviour;
    this.#clock = clock;
    this.ended = new Promise((resolve) => {
      this.#exit = (exitCode, signal) => {
        this.exited = true;
        resolve({ exitCode, signal, startError: null });
      };
    });
    this.freeze(false);
  }

  get workedMs() {
    return this.#workedMs + (this.#workingSince === null ? 0 : this.#clock.now() - this.#workingSince);
  }

  freeze(frozen: boolean) {
    const { seconds = 1, exitCode = 0 } = this.behaviour;
    this.#cancelExit();
    this.#workedMs = this.workedMs;
    this.#workingSince = frozen ? null : this.#clock.now();
    if (!frozen)
      this.#cancelExit = this.#clock.after(seconds * 1000 - this.#workedMs, () => this.#exit(exitCode, null));
  }

  stop(killWithinMs: number) {
    this.freeze(true);
    const ms = Math.min((this.behaviour.stopSeconds ?? 0) * 1000, killWithinMs);
    this.#clock.after(ms, () => this.#exit(null, 'SIGTERM'));
  }
}

/** Stands in for the processes and the machine. Timing, limits and judging are the product's own LocalJob. */
export function fakeLauncher({ clock, settings, machine, behaviourOf, watchMs }) {
  const running = new Set();
  return {
    async launch(job, output) {
      const behaviour: Behaviour = behaviourOf(job.spider);
      if (behaviour.launchError) throw behaviour.launchError;
      const child = new FakeProcess(behaviour, clock);
      const { stallTimeout: stallSeconds, maxMemory: maxMemoryMb } = settings;
      const limits = { timeoutSeconds: job.timeoutSeconds, stallSeconds, maxMemoryMb };
      void child.ended.then(({ exitCode }) => {
        if (exitCode === 0) output.takeReport({ type: 'result', counts: { pages: 1, items: 1 }, failure: null });
      });
      const control = ({ type }) => type !== 'speed' && child.freeze(type === 'pause');
      const entry = { child, output, launched: new LocalJob(job, { child, output, limits, clock, control, watchMs }) };
      running.add(entry);
      void child.ended.then(() => running.delete(entry));
      return entry.launched;
    },
    async measure() {
      let usedMb = 0;
      for (const { child, output, launched } of running) {
        const { memoryMb = 50, stallsAfter = Number.POSITIVE_INFINITY } = child.behaviour;
        const pages = Math.min(child.workedMs, stallsAfter * 1000);
        output.takeReport({ type: 'progress', counts: { pages, items: 0 }, queued: 0 });
        launched.watch(memoryMb);
        usedMb += memoryMb;
      }
      const { memoryMb: totalMb = 1e9, ...load } = machine;
      return { totalMb, availableMb: totalMb - usedMb, idleCores: 0, ...load };
    },
  };
}
