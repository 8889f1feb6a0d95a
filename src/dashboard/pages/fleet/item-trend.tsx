import type { VNode } from 'preact';
import { grouped } from '../../../text/wording.js';

const HEIGHT = 18;
const BAR = 6;
const RUNS = 7;

/** A bar for each recent run, and the latest count. */
export function ItemTrend({ counts, failing }: { counts: readonly (number | null)[]; failing: boolean }): VNode | null {
  if (counts.every((count) => count === null)) return null;
  const most = Math.max(1, ...counts.map((count) => count ?? 0));
  const worded = counts.map((count) => (count === null ? '–' : grouped(count)));
  return (
    <span class="trend">
      <svg width={RUNS * BAR} height={HEIGHT} role="img">
        <title>Items of the last runs, oldest first: {worded.join('; ')}</title>
        {counts.map((count, index) => {
          const height = Math.max(2, (HEIGHT * (count ?? 0)) / most);
          const latestTone = failing ? 'bad' : 'busy';
          return (
            <rect
              key={index}
              data-tone={index === counts.length - 1 ? latestTone : 'plain'}
              x={(RUNS - counts.length + index) * BAR}
              y={HEIGHT - height}
              width={BAR - 2}
              height={height}
              rx="1"
            />
          );
        })}
      </svg>
      {worded.at(-1)}
    </span>
  );
}
