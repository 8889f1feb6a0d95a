import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from './badge.js';

interface Props {
  title: string;
  children?: ComponentChildren;
}

type NoticeProps = Props & { tone: Tone; action?: ComponentChildren; lines?: readonly string[] };

export function Notice({ tone, title, action, lines, children }: NoticeProps): VNode {
  const body = lines?.map((line) => <p key={line}>{line}</p>) ?? children;
  return (
    <div class="notice row spread" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <div>
        <strong>{title}</strong>
        {body && <div>{body}</div>}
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
