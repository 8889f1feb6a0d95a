import type { ComponentChildren, VNode } from 'preact';
import { grouped } from '../../text/wording.js';
import type { Tone } from './badge.js';

interface TileProps {
  label: string;
  value: number | string | null;
  note?: ComponentChildren;
  /** A zero is never coloured. */
  tone?: Tone;
  /** Where the things that it counts are listed. */
  href?: string;
}

export function Tile({ label, value, note, tone, href }: TileProps): VNode {
  return (
    <dl class="card tile" aria-label={label}>
      <dt>{href ? <a href={href}>{label}</a> : label}</dt>
      <dd class={tone && value ? 'value toned' : 'value'} data-tone={tone}>
        {typeof value === 'number' ? grouped(value) : (value ?? '–')}
      </dd>
      {note && <dd class="muted">{note}</dd>}
    </dl>
  );
}

/** Decoration: the same figures always stand beside it as text. */
export function Meter({ total, parts }: { total: number; parts: readonly (readonly [Tone, number])[] }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      {parts.map(
        ([tone, amount]) =>
          amount > 0 && <span key={tone} data-tone={tone} style={{ width: `${(100 * amount) / total}%` }} />,
      )}
    </span>
  );
}

/** Labelled values. Those without a value are left out. */
export function Facts({ of }: { of: Readonly<Record<string, ComponentChildren>> }): VNode {
  const shown = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {shown.flatMap(([label, value]) => [<dt key={label}>{label}</dt>, <dd key={`${label} value`}>{value}</dd>])}
    </dl>
  );
}
