import { type Clock, systemClock } from '../machine/clock.js';

/** A sleep that can be cut short, even in advance. It always lets the event loop turn, so no loop around it can spin. */
export class Wakeup {
  readonly #clock: Clock;
  #pending = false;
  #cutShort: (() => void) | null = null;

  constructor(clock: Clock = systemClock) {
    this.#clock = clock;
  }

  wake(): void {
    if (!this.#pending) this.#cutShort?.();
    this.#pending = true;
  }

  async waitAtMost(ms: number): Promise<void> {
    await new Promise<void>((resolve) => {
      const cancel = this.#clock.after(this.#pending ? 0 : Math.max(1, ms), resolve);
      this.#cutShort = (): void => {
        cancel();
        this.#clock.after(0, resolve);
      };
    });
    this.#cutShort = null;
    this.#pending = false;
  }
}
