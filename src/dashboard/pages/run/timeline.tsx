import type { VNode } from 'preact';
import type { RunDetail } from '../../../model/run-views.js';
import { formatDuration } from '../../../text/duration.js';
import { runLink } from '../../address.js';
import { StateBadge, toneOf } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Empty } from '../../parts/notices.js';
import { clockTime } from '../../parts/time.js';
import { lanesOf, spansOf } from './lanes.js';

/** Of the whole width. A narrower bar has no room for a name. */
const NAMED_FROM_PERCENT = 3;

export function Timeline({ run }: { run: RunDetail }): VNode {
  const spans = spansOf(run);
  if (spans.length === 0)
    return (
      <Card title="Timeline">
        <Empty title="No job has started" />
      </Card>
    );
  const from = spans.reduce((first, { start }) => Math.min(first, start), Number.POSITIVE_INFINITY);
  const length = spans.reduce((last, { end }) => Math.max(last, end), from + 100) - from;
  const share = (milliseconds: number): number => (100 * milliseconds) / length;
  const legend = (
    <span class="row">
      {[...new Set(spans.map(({ state }) => state))].map((state) => (
        <StateBadge key={state} state={state} />
      ))}
    </span>
  );
  return (
    <Card title="Timeline" note="Each bar is one attempt, and opens its log" tools={legend} padded>
      <div class="timeline">
        {lanesOf(spans).map((lane, index) => (
          <div class="lane" key={index}>
            Slot {index + 1}
            <div class="track">
              {lane.map(({ spider, state, start, end }) => (
                // The table of jobs leads to the same logs, without thousands of tab stops.
                <a
                  key={`${spider} ${start}`}
                  href={runLink(run.run, { spider })}
                  tabIndex={-1}
                  data-tone={toneOf(state)}
                  title={`${spider}: ${state}, ${formatDuration(Math.max(0, end - start) / 1000)} from ${clockTime(start)}`}
                  style={{ left: `${share(start - from)}%`, width: `${share(end - start)}%` }}
                >
                  {share(end - start) >= NAMED_FROM_PERCENT && spider}
                </a>
              ))}
            </div>
          </div>
        ))}
      </div>
      <div class="lane">
        <span />
        <div class="ticks">
          {[0, 1, 2, 3].map((third) => (
            <span key={third}>{clockTime(from + (length * third) / 3)}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}
