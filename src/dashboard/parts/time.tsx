import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { localTime } from '../../text/wording.js';

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
] as const;
const beat = signal(0);
setInterval(() => beat.value++, 20_000);

function fromNow(seconds: number): string {
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  if (!unit) return seconds > 5 ? 'in a moment' : 'just now';
  const amount = `${Math.round(Math.abs(seconds) / unit[1])} ${unit[0]}`;
  return seconds > 0 ? `in ${amount}` : `${amount} ago`;
}

export function When({ at }: { at: string }): VNode {
  // Reading the signal has this drawn again as time passes.
  void beat.value;
  return (
    <time dateTime={at} title={localTime(at)}>
      {fromNow((Date.parse(at) - Date.now()) / 1000)}
    </time>
  );
}

export function clockTime(time: string | number): string {
  return new Date(time).toTimeString().slice(0, 8);
}
