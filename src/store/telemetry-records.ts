import type { JobProgress } from '../model/jobs.js';
import type { Store } from './store.js';
import type { MemorySampleRow } from './tables.js';

export type JobSpeed = Pick<JobProgress, 'spider' | 'pagesPerSecond' | 'slowed'>;

export interface Pulse {
  readonly etaSeconds: number | null;
  readonly speeds: readonly JobSpeed[];
  readonly wontFit: readonly string[];
}

export function savePulse(store: Store, run: string, { etaSeconds, speeds, wontFit }: Pulse): void {
  const lists = { speeds: JSON.stringify(speeds), wontFit: JSON.stringify(wontFit) };
  store.run(store.query.replaceInto('pulses').values({ run, etaSeconds, ...lists }));
}

export function pulseOf(store: Store, run: string): Pulse {
  const row = store.get(store.query.selectFrom('pulses').selectAll().where('run', '=', run));
  return {
    etaSeconds: row?.etaSeconds ?? null,
    speeds: JSON.parse(row?.speeds ?? '[]'),
    wontFit: JSON.parse(row?.wontFit ?? '[]'),
  };
}

export function addMemorySample(store: Store, sample: MemorySampleRow): void {
  store.run(store.query.insertInto('memorySamples').values(sample));
}

export function memorySamplesOf(store: Store, run: string): MemorySampleRow[] {
  return store.all(store.query.selectFrom('memorySamples').selectAll().where('run', '=', run).orderBy('takenAt'));
}

export function forgetPulse(store: Store, run: string): void {
  store.run(store.query.deleteFrom('pulses').where('run', '=', run));
}
