import { useEffect, useState } from 'preact/hooks';
import type { Source } from './api.js';
import { tabVisible } from './live-events.js';
import { asRequestError, type RequestError } from './request.js';

interface ApiState<Data> {
  readonly data?: Data | undefined;
  readonly error?: RequestError;
}

/** The time between two requests. The server decides how old an answer may be. `once` is for those that are costly. */
const GAP_MS = { live: 1000, slow: 5000, once: Number.POSITIVE_INFINITY };
export type Pace = keyof typeof GAP_MS;
const RETRY_MS = 3000;
const TICK_MS = 100;

let demands = 0;

/** Refreshes every view now, as after an action. */
export function readAgain(): void {
  demands += 1;
}

function follow<Data>(source: Source<Data>, gapMs: number, show: (state: ApiState<Data>) => void): () => void {
  const stopping = new AbortController();
  let demandsMet = demands;
  /** Null while a request is under way. */
  let dueAt: number | null = null;

  async function read(): Promise<void> {
    demandsMet = demands;
    dueAt = null;
    const state: ApiState<Data> = await source.read(stopping.signal).then(
      (data) => ({ data }),
      (error) => ({ error: asRequestError(error) }),
    );
    if (stopping.signal.aborted) return;
    show(state);
    dueAt = performance.now() + (state.error && !state.error.refusal ? RETRY_MS : gapMs);
  }

  const timer = setInterval(() => {
    if (dueAt !== null && tabVisible.value && (demandsMet !== demands || performance.now() >= dueAt)) void read();
  }, TICK_MS);
  void read();
  return () => {
    clearInterval(timer);
    stopping.abort();
  };
}

/** Keeps an answer fresh. The last one stays while the next loads, so give the component a `key` for its subject. */
export function useApi<Data>(source: Source<Data>, pace: Pace = 'live'): ApiState<Data> {
  const [state, setState] = useState<ApiState<Data>>({});
  useEffect(
    () => follow(source, GAP_MS[pace], (next) => setState(({ data }) => ({ data, ...next }))),
    [source.path, pace],
  );
  return state;
}
