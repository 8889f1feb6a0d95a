import { type Signal, signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { WorkspaceStatus } from '../../model/run-views.js';
import { send } from './request.js';

const RECONNECT_MS = 2000;
/** The server speaks at least every 15 s, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;

export const link: Signal<'connecting' | 'live' | 'disconnected'> = signal('connecting');
/** Replaced whenever anything in the workspace changes. */
export const liveStatus: Signal<WorkspaceStatus | null> = signal(null);
export const tabVisible: Signal<boolean> = signal(!document.hidden);
document.addEventListener('visibilitychange', () => {
  tabVisible.value = !document.hidden;
});

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function listen(stop: AbortSignal): Promise<void> {
  const { body } = await send('/events', { signal: stop });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ''; reader; ) {
    const watchdog = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const events = (unread + value).split('\n\n');
    unread = events.pop() ?? '';
    const data = events.findLast((event) => /^event: status$/m.test(event))?.match(/(?:^|\n)data: ([^\n]*)/)?.[1];
    if (data) liveStatus.value = JSON.parse(data);
    link.value = 'live';
  }
}

async function stayConnected(stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    await listen(stop).catch(() => undefined);
    if (stop.aborted) return;
    link.value = 'disconnected';
    await pause(RECONNECT_MS);
  }
}

/** A hidden tab lets go, since a browser allows all its tabs only six connections to a server. */
export function useLiveEvents(): void {
  const visible = tabVisible.value;
  useEffect(() => {
    const stopping = new AbortController();
    if (visible) void stayConnected(stopping.signal);
    return () => stopping.abort();
  }, [visible]);
}
