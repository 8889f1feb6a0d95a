import type { VNode } from 'preact';
import { SharedValue, useShared } from '../shared-value.js';
import { Notice } from './notices.js';

interface Toast {
  readonly tone: 'good' | 'bad';
  readonly title: string;
  readonly detail?: string;
}

const SUCCESS_SHOWN_MS = 4000;
const latest = new SharedValue<Toast | null>(null);

/** Tells how an action went. A failure stays until it is dismissed or replaced. */
export function announce(toast: Toast): void {
  latest.set(toast);
  if (toast.tone === 'good') setTimeout(() => latest.value === toast && latest.set(null), SUCCESS_SHOWN_MS);
}

export function Toasts(): VNode {
  const toast = useShared(latest);
  const dismiss = (
    <button type="button" class="small quiet" onClick={() => latest.set(null)}>
      Dismiss
    </button>
  );
  return (
    <div class="toasts" aria-live="polite">
      {toast && (
        <Notice tone={toast.tone} title={toast.title} action={toast.tone === 'bad' && dismiss}>
          {toast.detail}
        </Notice>
      )}
    </div>
  );
}
