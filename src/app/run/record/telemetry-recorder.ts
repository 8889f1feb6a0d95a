import type { Heartbeat } from '../../../fleet/run-record.js';
import type { Store } from '../../../store/store.js';
import type { MemorySampleRow } from '../../../store/tables.js';
import { addMemorySample, savePulse } from '../../../store/telemetry-records.js';

/** Samples are this share of the run's age apart, so that eight hours leave about 700. */
const SAMPLE_GAP_SHARE = 0.01;

/** Keeps what only a dashboard reads: the ETA, each crawl's speed, and memory over time. */
export class TelemetryRecorder {
  readonly #began = performance.now();
  #sampleAt = 0;
  /** The highest since the last sample, so that no spike falls between two. */
  #peak: MemorySampleRow | null = null;

  record(store: Store, run: string, { running, etaSeconds, wontFit, spareMb }: Heartbeat): void {
    const speeds = running.flatMap(({ spider, pagesPerSecond, slowed }) =>
      pagesPerSecond === undefined && !slowed ? [] : { spider, pagesPerSecond, slowed },
    );
    savePulse(store, run, { etaSeconds, speeds, wontFit });

    const usedMb = running.reduce((sum, { memoryMb }) => sum + (memoryMb ?? 0), 0);
    if (!this.#peak || usedMb >= this.#peak.usedMb) {
      this.#peak = { run, takenAt: Date.now(), usedMb, budgetMb: Math.max(0, usedMb + spareMb), jobs: running.length };
    }
    const now = performance.now();
    if (now < this.#sampleAt) return;
    addMemorySample(store, this.#peak);
    this.#peak = null;
    this.#sampleAt = now + (now - this.#began) * SAMPLE_GAP_SHARE;
  }
}
