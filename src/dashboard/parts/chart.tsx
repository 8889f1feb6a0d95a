import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import UPlot from 'uplot';
import { clockTime } from './time.js';

type Colour = 'accent' | 'good' | 'warn' | 'bad' | 'violet' | 'pink' | 'muted' | 'line' | 'text';

export interface Series {
  readonly label: string;
  readonly colour: Colour;
  readonly values: readonly (number | null)[];
  /** A dashed line to compare with, such as a limit. */
  readonly guide?: boolean;
  /** Each value holds until the next, as a setting does. */
  readonly stepped?: boolean;
}

interface Props {
  label: string;
  /** In seconds since the epoch. */
  times: readonly number[];
  series: readonly Series[];
  format(value: number): string;
  /** Puts the grid at powers of two, where sizes are round. */
  binary?: boolean;
}

const HEIGHT = 190;
const POWERS_OF_TWO = Array.from({ length: 40 }, (_, power) => 2 ** power);
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400, 604_800];
const scheme = matchMedia('(prefers-color-scheme: dark)');
const dark = signal(scheme.matches);
scheme.addEventListener('change', () => {
  dark.value = scheme.matches;
});

function optionsFor({ series, format, binary }: Props, width: number): UPlot.Options {
  const theme = getComputedStyle(document.documentElement);
  const paint = (colour: Colour): string => theme.getPropertyValue(`--${colour}`).trim();
  const axis = {
    stroke: paint('muted'),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    ticks: { show: false },
  };
  const latest = (plot: UPlot, index: number): number | null | undefined => plot.data[index]?.at(-1);
  const worded = (value: number | null | undefined, word: (value: number) => string): string =>
    typeof value === 'number' ? word(value) : '–';
  return {
    width,
    height: HEIGHT,
    padding: [10, 24, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: (_plot, least, most) => [least, Math.max(most, least + 1)] },
      y: { range: (_plot, _least, most) => [0, (most || 1) * 1.1] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 64,
        grid: { show: false },
        incrs: CLOCK_STEPS,
        values: (_plot, ticks, _axis, _space, step) =>
          ticks.map((tick) => clockTime(tick * 1000).slice(0, step < 60 ? 8 : 5)),
      },
      {
        ...axis,
        size: 62,
        space: 30,
        ...(binary && { incrs: POWERS_OF_TWO }),
        grid: { stroke: paint('line'), width: 1 },
        values: (_plot, ticks) => ticks.map(format),
      },
    ],
    series: [
      { label: 'At', value: (plot, time) => worded(time ?? latest(plot, 0), (seconds) => clockTime(seconds * 1000)) },
      ...series.map(
        ({ label, colour, guide, stepped }): UPlot.Series => ({
          label,
          stroke: paint(colour),
          spanGaps: !guide,
          ...(stepped && { paths: UPlot.paths.stepped?.({ align: 1 }) }),
          ...(guide ? { width: 1, dash: [5, 5] } : { width: 2, fill: `${paint(colour)}1f` }),
          points: { show: (plot) => !guide && plot.data[0].length < 3 },
          value: (plot, value, index, pointedAt) => worded(pointedAt === null ? latest(plot, index) : value, format),
        }),
      ),
    ],
  };
}

/** Lines over time. The legend shows the values under the pointer, or else the latest. */
export function Chart(props: Props): VNode {
  const frame = useRef<HTMLElement>(null);
  const plot = useRef<UPlot>(null);
  const data: UPlot.AlignedData = [[...props.times], ...props.series.map(({ values }) => [...values])];
  const look = `${dark.value} ${props.series.map(({ label }) => label)}`;
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const drawn = new UPlot(optionsFor(props, element.clientWidth), data, element);
    const resizing = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    plot.current = drawn;
    requestAnimationFrame(() => element.style.removeProperty('min-height'));
    return () => {
      // The page must not shrink between two drawings, or it loses its scroll.
      element.style.minHeight = `${element.offsetHeight}px`;
      resizing.disconnect();
      drawn.destroy();
    };
  }, [look]);
  useEffect(() => plot.current?.setData(data));
  return (
    <div class="padded">
      <figure class="chart" ref={frame} aria-label={props.label} />
    </div>
  );
}
