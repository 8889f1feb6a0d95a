/** A sleep that can be cut short. A wake that comes while no one sleeps ends the next sleep at once. */
export class Wakeup {
  #pending = false;
  #end: (() => void) | null = null;

  wake(): void {
    this.#pending = true;
    this.#end?.();
  }

  async waitAtMost(ms: number): Promise<void> {
    if (!this.#pending) {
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
