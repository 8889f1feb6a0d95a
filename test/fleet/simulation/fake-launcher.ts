import { LocalJob } from '../../../src/fleet/local-job.js';
import type { FakeClock } from './fake-clock.js';

/** What a spider's process does on one launch. */
export interface Behaviour {
  /** Time paused does not count. */
  seconds?: number;
  exitCode?: number;
  memoryMb?: number;
  /** The cores that it wants, so many seconds after its start. */
  cores?(seconds: number): number;
  /** From then on its page count stands still. */
  stallsAfter?: number;
  /** How long it takes to obey a stop. */
  stopSeconds?: number;
  /** The launch throws this. */
  launchError?: Error;
}

class FakeProcess {
  behaviour: Behaviour;
  /** How long it had worked when it lost the network. */
  lostAtMs: number | null = null;
  #isStopped = false;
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

  /** It gives up after so many seconds. If its work ends first, it exits as it would have, with pages missing. */
  loseNetwork(failsAfter: number) {
    if (this.exited || this.#isStopped || this.lostAtMs !== null) return;
    this.lostAtMs = this.workedMs;
    const seconds = this.lostAtMs / 1000 + failsAfter;
    if (seconds < (this.behaviour.seconds ?? 1) || this.lostAtMs === 0)
      this.behaviour = { ...this.behaviour, seconds, exitCode: 1 };
    if (this.#workingSince !== null) this.freeze(false);
  }

  /** Ten pages a second. Only the pages of a crawl under way are lost one by one. */
  contact(cause: string) {
    const answered = Math.floor((this.lostAtMs ?? this.workedMs) / 100);
    const lost = this.lostAtMs === null ? 0 : Math.ceil((this.workedMs - this.lostAtMs) / 100);
    return { answered, unanswered: answered > 0 ? lost : Number(this.exited && lost > 0), cause };
  }

  stop(killWithinMs: number) {
    this.#isStopped = true;
    this.freeze(true);
    const ms = Math.min((this.behaviour.stopSeconds ?? 0) * 1000, killWithinMs);
    this.#clock.after(ms, () => this.#exit(null, 'SIGTERM'));
  }
}

/** Stands in for the processes and the machine. Timing, limits and judging are the product's own LocalJob. */
export function fakeLauncher({ clock, settings, machine, behaviourOf, watchMs, spiders, network }) {
  const running = new Set();
  const cause = network?.ofProxy
    ? 'the proxy gate:3128 failed: connection refused'
    : 'connection refused (ECONNREFUSED)';
  const contactOf = (spider, child) => (network && !spiders[spider].isSilent ? child.contact(cause) : undefined);
  function exposeToOutages({ isDead, route }, child) {
    const lose = () => child.loseNetwork(network.failsAfter ?? 2);
    const next = route === 'direct' ? undefined : network.down.find(([, to]) => to > network.seconds());
    if (isDead || next?.[0] <= network.seconds()) lose();
    else if (next) void child.ended.then(clock.after((next[0] - network.seconds()) * 1000, lose));
  }
  return {
    async launch(job, output) {
      const behaviour: Behaviour = behaviourOf(job.spider);
      if (behaviour.launchError) throw behaviour.launchError;
      const child = new FakeProcess(behaviour, clock);
      const { stallTimeout: stallSeconds, maxMemory: maxMemoryMb } = settings;
      const limits = { timeoutSeconds: job.timeoutSeconds, stallSeconds, maxMemoryMb };
      if (network) exposeToOutages(spiders[job.spider], child);
      void child.ended.then(({ exitCode }) => {
        const [counts, contact] = [{ pages: 1, items: 1 }, contactOf(job.spider, child)];
        const failure = exitCode === 1 && contact?.unanswered ? { reason: 'unreachable', detail: cause } : null;
        if (exitCode === 0 || failure) output.takeReport({ type: 'result', counts, failure, contact });
      });
      const control = ({ type }) => type !== 'speed' && child.freeze(type === 'pause');
      const entry = {
        job,
        child,
        output,
        launched: new LocalJob(job, { child, output, limits, clock, control, watchMs }),
      };
      running.add(entry);
      void child.ended.then(() => running.delete(entry));
      return entry.launched;
    },
    async measure() {
      let [usedMb, usedCores] = [0, 0];
      for (const { job, child, output, launched } of running) {
        const { memoryMb = 50, stallsAfter = Number.POSITIVE_INFINITY } = child.behaviour;
        const pages = Math.min(child.workedMs, stallsAfter * 1000);
        output.takeReport({
          type: 'progress',
          counts: { pages, items: 0 },
          queued: 0,
          contact: contactOf(job.spider, child),
        });
        launched.watch(memoryMb);
        usedMb += memoryMb;
        usedCores += child.behaviour.cores?.(child.workedMs / 1000) ?? 0;
      }
      const { memoryMb: totalMb = 1e9, cores = 0, ...load } = machine;
      return { totalMb, availableMb: totalMb - usedMb, idleCores: Math.max(0, cores - usedCores), ...load };
    },
  };
}
