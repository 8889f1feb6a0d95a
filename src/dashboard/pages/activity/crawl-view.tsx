import type { VNode } from 'preact';
import type { LiveCrawlActivity } from '../../../model/routes/crawl-routes.js';
import { byteSize, counted } from '../../../text/wording.js';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { Tile } from '../../parts/figures.js';
import { Loaded } from '../../parts/loaded.js';
import { latency } from '../../parts/units.js';
import type { CrawlPlace } from '../inspect/url-columns.js';
import { ActivityCharts } from './activity-charts.js';
import { SpeedControl } from './speed-control.js';
import { UrlFeed } from './url-feed.js';

interface Props {
  place: CrawlPlace;
  query: Address['query'];
}

function Activity({ place, query, activity }: Props & { activity: LiveCrawlActivity }): VNode {
  const { progress, totals, speed, crawl } = activity;
  const liveRun =
    crawl.state === 'unfinished' && (speed.state === 'running' || speed.state === 'paused') ? speed.run : null;
  // The step that has only just begun would look like a slowdown.
  const timeline = liveRun ? activity.timeline.slice(0, -1) : activity.timeline;
  return (
    <>
      <div class="tiles">
        <Tile label="Queued" value={progress.queued} tone="busy" />
        <Tile label="Done" value={progress.done} tone="good" />
        <Tile label="Ignored" value={progress.ignored} />
        <Tile label="Failed" value={progress.failed} tone="bad" />
        <Tile
          label="Items"
          value={totals.items}
          note={crawl.changes && `${counted(crawl.changes.new, 'new page')}, ${crawl.changes.gone} gone`}
        />
        <Tile
          label="Received"
          value={byteSize(totals.bytes)}
          note={totals.meanMilliseconds !== null && `${latency(totals.meanMilliseconds)} a page`}
        />
      </div>
      {liveRun && <SpeedControl run={liveRun} spider={place.spider} speed={speed} />}
      <ActivityCharts timeline={timeline} pagesPerSecond={(liveRun ? speed.override : null) ?? speed.configured} />
      <UrlFeed noun="error" place={place} records={activity.latestErrors} typed={query.errors} />
      <UrlFeed noun="URL" place={place} records={activity.latestUrls} typed={query.urls} />
    </>
  );
}

export function CrawlView({ place, query }: Props): VNode {
  const from = source('GET /projects/:project/spiders/:spider/activity', place, { crawl: place.crawl });
  return <Loaded from={from}>{(activity) => <Activity place={place} query={query} activity={activity} />}</Loaded>;
}
