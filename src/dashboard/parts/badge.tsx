import type { ComponentChildren, VNode } from 'preact';

export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'plain';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  );
}

const TONES: Readonly<Record<string, Tone>> = {
  ok: 'good',
  done: 'good',
  finished: 'good',
  published: 'good',
  recovered: 'good',
  running: 'busy',
  paused: 'warn',
  waiting: 'warn',
  held: 'warn',
  degraded: 'warn',
  'not-run': 'warn',
  interrupted: 'warn',
  overdue: 'warn',
  cancelled: 'warn',
  refused: 'warn',
  junk: 'warn',
  blank: 'warn',
  failed: 'bad',
  broken: 'bad',
  halted: 'bad',
  crashed: 'bad',
  invalid: 'bad',
};

/** The colour of a state of a run, a job, a crawl or a URL. */
export function toneOf(state: string): Tone {
  return TONES[state] ?? 'plain';
}

export function StateBadge({ state }: { state: string }): VNode {
  return <Badge tone={toneOf(state)}>{state.replace('-', ' ')}</Badge>;
}
