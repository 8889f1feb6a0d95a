import type { VNode } from 'preact';
import type { FigureHistory } from '../../../model/finding-views.js';
import { grouped, localTime, percent } from '../../../text/wording.js';

const [STEP, GAP, HEIGHT] = [20, 4, 56];
/** Few crawls keep narrow bars. */
const FEWEST_SLOTS = 6;
/** A zero is a figure too, and must not look like a crawl that does not tell. */
const LEAST_BAR = 2;
const PHONE_CHARACTERS = 36;

/** One bar a crawl. Those that had the finding stand out, and the same figures follow as text. */
export function FigureChart({ history: { label, unit, points } }: { history: FigureHistory }): VNode {
  const said = (value: number | null): string =>
    value === null ? '–' : unit === 'share' ? percent(value) : grouped(value);
  const top = unit === 'share' ? 1 : Math.max(1, ...points.map(({ value }) => value ?? 0));
  const slots = Math.max(FEWEST_SLOTS, points.length);
  // Figures that are wider than their bars take turns on several lines, each still under its bar.
  const lines = Math.ceil((slots * Math.max(1, ...points.map(({ value }) => said(value).length))) / PHONE_CHARACTERS);
  const [first, last] = [points[0]?.startedAt, points.at(-1)?.startedAt];
  return (
    <figure class="figure-chart" aria-label={label}>
      <figcaption class="breakable">{label}</figcaption>
      <svg viewBox={`0 0 ${slots * STEP} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
        {points.map(({ run, startedAt, value, found }, at) => {
          const height = value === null ? 0 : Math.max(LEAST_BAR, (HEIGHT * value) / top);
          return (
            <rect
              key={run}
              data-tone={found ? 'bad' : 'plain'}
              x={at * STEP + GAP / 2}
              y={HEIGHT - height}
              width={STEP - GAP}
              height={height}
            >
              <title>{`${startedAt ? localTime(startedAt) : run}: ${said(value)}`}</title>
            </rect>
          );
        })}
      </svg>
      <ol aria-label="By crawl, oldest first" style={{ '--slots': slots }}>
        {points.map(({ run, value, found }, at) => (
          <li key={run} style={{ gridArea: `${(at % lines) + 1} / ${at + 1}` }}>
            {found ? <strong>{said(value)}</strong> : said(value)}
          </li>
        ))}
      </ol>
      {first && last && (
        <p class="muted">
          {points.length > 1
            ? `${points.length} crawls, ${localTime(first)} to ${localTime(last)}`
            : `Its first crawl, ${localTime(last)}`}
        </p>
      )}
    </figure>
  );
}
