import { useEffect, useState } from 'preact/hooks';
import type { Source } from './api.js';
import { liveStatus, tabVisible } from './live-events.js';
import { asRequestError, type RequestError } from './request.js';

interface ApiState<Data> {
  readonly data?: Data | undefined;
  readonly error?: RequestError;
}

/** The least time between two requests. `once` is for answers that are costly to make. */
const GAP_MS = { live: 700, slow: 5000, once: Number.POSITIVE_INFINITY };
export type Pace = keyof typeof GAP_MS;
/** An edited definition or a slot that falls due sends no event. */
const IDLE_MS = 30_000;
const RETRY_MS = 3000;
/** A slow answer is asked for less often, so that watching never keeps the server busy. */
const REST_PER_WORK = 3;
const TICK_MS = 100;

let demands = 0;

/** Refreshes every view now, as after an action. */
export function readAgain(): void {
  demands += 1;
}

function follow<Data>(source: Source<Data>, gapMs: number, show: (state: ApiState<Data>) => void): () => void {
  const stopping = new AbortController();
  let seen = { status: liveStatus.value, demands };
  let dueAt: { changed: number; unchanged: number } | null = null;

  async function read(): Promise<void> {
    const began = performance.now();
    seen = { status: liveStatus.value, demands };
    dueAt = null;
    const state: ApiState<Data> = await source.read(stopping.signal).then(
      (data) => ({ data }),
      (error) => ({ error: asRequestError(error) }),
    );
    if (stopping.signal.aborted) return;
    show(state);
    const now = performance.now();
    const rest = state.error && !state.error.refusal ? RETRY_MS : null;
    dueAt = {
      changed: now + (rest ?? Math.max(gapMs, (now - began) * REST_PER_WORK)),
      unchanged: now + (rest ?? Math.max(gapMs, IDLE_MS)),
    };
  }

  const timer = setInterval(() => {
    if (dueAt === null || !tabVisible.value) return;
    const due = seen.status === liveStatus.value ? dueAt.unchanged : dueAt.changed;
    if (seen.demands !== demands || performance.now() >= due) void read();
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
