import { setImmediate } from 'node:timers/promises';

/** A sleep that can be cut short. After an early wake, the next sleep lasts one turn of the event loop. */
export class Wakeup {
  #pending = false;
  #end: (() => void) | null = null;

  wake(): void {
    this.#pending = true;
    this.#end?.();
  }

  async waitAtMost(ms: number): Promise<void> {
    if (this.#pending) await setImmediate();
    else {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.max(1, Math.ceil(ms)));
        this.#end = (): void => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    this.#end = null;
    this.#pending = false;
  }
}
