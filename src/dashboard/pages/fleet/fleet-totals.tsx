import type { VNode } from 'preact';
import type { FleetOverview } from '../../../model/fleet-views.js';
import type { Category } from '../../../model/spider-states.js';
import { counted, tallyWords } from '../../../text/wording.js';
import { linkTo } from '../../address.js';
import type { Tone } from '../../parts/badge.js';
import { Tile } from '../../parts/figures.js';

const TILES: readonly (readonly [Category, string, Tone])[] = [
  ['broken', 'Broken', 'bad'],
  ['held', 'Held', 'warn'],
  ['degraded', 'Degraded', 'warn'],
  ['not-run', 'Not run', 'warn'],
  ['paused', 'Paused', 'warn'],
  ['muted', 'Muted', 'plain'],
  ['healthy', 'Healthy', 'good'],
];

export function FleetTotals({
  fleet: { counts, categories },
  project,
}: {
  fleet: FleetOverview;
  project: string | undefined;
}): VNode {
  const notes: Partial<Record<Category, string>> = {
    'not-run': tallyWords({ overdue: counts.overdue, new: counts.new }),
  };
  return (
    <div class="tiles morning">
      <Tile
        label="Need attention"
        value={counts.attention}
        tone="bad"
        note={`of ${counted(counts.all, 'spider')}`}
        href={linkTo([], { project, state: 'attention' })}
      />
      {TILES.map(([category, label, tone]) => (
        <Tile
          key={category}
          label={label}
          value={categories[category]}
          tone={tone}
          note={notes[category]}
          href={linkTo([], { project, state: category })}
        />
      ))}
    </div>
  );
}
