import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { link } from '../connection/live-events.js';
import { Notice } from './notices.js';

interface Toast {
  readonly tone: 'good' | 'bad';
  readonly title: string;
  readonly detail?: string;
  /** The server did not answer. */
  readonly isOutage?: boolean;
}

const SUCCESS_SHOWN_MS = 4000;
const latest = signal<Toast | null>(null);

link.subscribe((state) => {
  if (state === 'live' && latest.peek()?.isOutage) latest.value = null;
});

/** Tells how an action went. A failure stays until it is dismissed or replaced, or the server is back. */
export function announce(toast: Toast): void {
  latest.value = toast;
  if (toast.tone === 'good') setTimeout(() => dismiss(toast), SUCCESS_SHOWN_MS);
}

function dismiss(toast: Toast | null): void {
  if (latest.value === toast) latest.value = null;
}

export function Toasts(): VNode {
  const toast = latest.value;
  const button = (
    <button type="button" class="small quiet" onClick={() => dismiss(toast)}>
      Dismiss
    </button>
  );
  return (
    <div class="toasts" aria-live="polite">
      {toast && (
        <Notice tone={toast.tone} title={toast.title} action={toast.tone === 'bad' && button}>
          {toast.detail}
        </Notice>
      )}
    </div>
  );
}
