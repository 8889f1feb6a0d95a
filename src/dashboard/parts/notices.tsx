import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from './badge.js';

interface Props {
  title: string;
  children?: ComponentChildren;
}

export function Notice({ tone, title, action, children }: Props & { tone: Tone; action?: ComponentChildren }): VNode {
  return (
    <div class="notice row spread" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <div>
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
      {action}
    </div>
  );
}

export function Empty({ title, children }: Props): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}
