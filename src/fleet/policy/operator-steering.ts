import type { Steering } from '../../model/runs.js';

/** What the operator has paused or slowed in a live run. A request for one spider overrides an earlier one for all. */
export class OperatorSteering {
  #forAll: 'pause' | 'drain' | 'unpause' = 'unpause';
  readonly #forSpider = new Map<string, 'pause' | 'drain' | 'unpause'>();
  readonly #speeds = new Map<string | null, number | null>();

  get paused(): boolean {
    return this.#forAll !== 'unpause';
  }

  get pausedSpiders(): string[] {
    return [...this.#forSpider.keys()].filter((spider) => !this.mayStart(spider));
  }

  apply(steering: Steering): void {
    const { spider } = steering;
    if (steering.action === 'cancel') return;
    if (steering.action === 'speed') {
      if (spider === null) this.#speeds.clear();
      this.#speeds.set(spider, steering.pagesPerSecond);
    } else if (spider === null) {
      this.#forAll = steering.action;
      this.#forSpider.clear();
    } else {
      this.#forSpider.set(spider, steering.action);
    }
  }

  mayStart(spider: string): boolean {
    return (this.#forSpider.get(spider) ?? this.#forAll) === 'unpause';
  }

  mayContinue(spider: string): boolean {
    return (this.#forSpider.get(spider) ?? this.#forAll) !== 'pause';
  }

  speedOf(spider: string): number | null {
    return this.#speeds.get(this.#speeds.has(spider) ? spider : null) ?? null;
  }
}
