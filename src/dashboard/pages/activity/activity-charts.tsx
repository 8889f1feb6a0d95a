import type { VNode } from 'preact';
import type { CrawlActivity, StatusClass } from '../../../model/crawl-views.js';
import { byteSize } from '../../../text/wording.js';
import { Card } from '../../parts/card.js';
import { Chart, type Series } from '../../parts/chart.js';
import { latency, roughly } from '../../parts/units.js';
import { AsOf } from '../inspect/as-of.js';
import { coarsen } from './coarsen.js';

const MOST_POINTS = 60;
const CLASS_COLOURS: readonly (readonly [StatusClass, Series['colour']])[] = [
  ['2xx', 'good'],
  ['3xx', 'accent'],
  ['4xx', 'warn'],
  ['5xx', 'bad'],
  ['unanswered', 'violet'],
];

interface Props {
  timeline: CrawlActivity['timeline'];
  readAt: string | null;
}

export function ActivityCharts({ timeline: fine, readAt }: Props): VNode {
  const timeline = coarsen(fine, MOST_POINTS);
  const times = timeline.map(({ at }) => Date.parse(at) / 1000);
  const guide = (label: string, colour: Series['colour'], level: number): Series => ({
    label,
    colour,
    guide: true,
    values: times.map(() => level),
  });
  const retries = timeline.map(({ retriesPerMinute }) => retriesPerMinute);
  const speeds = timeline.map(({ setSpeed }) => (setSpeed === null ? null : setSpeed * 60));
  const pages: Series[] = [
    ...CLASS_COLOURS.map(([label, colour]) => ({
      label,
      colour,
      values: timeline.map(({ pagesPerMinute }) => pagesPerMinute[label]),
    })),
    { label: 'Retried', colour: 'pink', values: retries },
    { label: 'Set speed', colour: 'text', guide: true, stepped: true, values: speeds },
  ];
  const drawn = pages.filter(({ label, values }) => label === '2xx' || values.some(Boolean));
  const note = readAt && <AsOf at={readAt} />;
  const response: Series[] = [
    { label: 'Mean', colour: 'accent', values: timeline.map(({ meanMilliseconds }) => meanMilliseconds) },
    guide('Slow', 'warn', 500),
    guide('Struggling', 'bad', 1500),
  ];
  const bandwidth: Series[] = [
    { label: 'Received', colour: 'violet', values: timeline.map(({ bytesPerSecond }) => bytesPerSecond) },
  ];
  return (
    <div class="columns thirds">
      <Card title="Pages a minute" note={note}>
        <Chart label="Pages a minute, by status class" times={times} series={drawn} format={roughly} />
      </Card>
      <Card title="Response time" note={note}>
        <Chart label="Mean response time" times={times} series={response} format={latency} />
      </Card>
      <Card title="Bandwidth" note={note}>
        <Chart
          label="Bytes received a second"
          times={times}
          series={bandwidth}
          binary
          format={(bytes) => `${byteSize(bytes)}/s`}
        />
      </Card>
    </div>
  );
}
