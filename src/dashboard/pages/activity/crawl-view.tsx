import type { VNode } from 'preact';
import type { LiveCrawlProgress } from '../../../model/routes/crawl-routes.js';
import { byteSize, counted } from '../../../text/wording.js';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { Tile } from '../../parts/figures.js';
import { Loaded } from '../../parts/loaded.js';
import { latency } from '../../parts/units.js';
import { AsOf, readWhileUnfinished } from '../inspect/as-of.js';
import { type CrawlPlace, choiceOf } from '../inspect/url-columns.js';
import { ActivityCharts } from './activity-charts.js';
import { SpeedControl } from './speed-control.js';
import { UrlFeed } from './url-feed.js';

interface Props {
  place: CrawlPlace;
  query: Address['query'];
}

function Figures({ figures }: { figures: LiveCrawlProgress }): VNode {
  const { progress, retries, items, bytes, meanMilliseconds, crawl } = figures;
  const readAt = readWhileUnfinished(figures);
  return (
    <section class="figures" aria-label="Figures">
      <div class="tiles">
        <Tile label="Queued" value={progress.queued} tone="busy" />
        <Tile
          label="Done"
          value={progress.done}
          tone="good"
          note={retries > 0 && `${counted(retries, 'request')} retried`}
        />
        <Tile label="Ignored" value={progress.ignored} />
        <Tile label="Failed" value={progress.failed} tone="bad" />
        <Tile
          label="Items"
          value={items}
          note={crawl.changes && `${counted(crawl.changes.new, 'new page')}, ${crawl.changes.gone} gone`}
        />
        <Tile
          label="Received"
          value={byteSize(bytes)}
          note={meanMilliseconds !== null && `${latency(meanMilliseconds)} a page`}
        />
      </div>
      {readAt && (
        <p class="muted side-note">
          <AsOf at={readAt} />
        </p>
      )}
    </section>
  );
}

/** These cost the server far more than the figures, so for a large crawl they are older. */
function Activity({ place, query, choice, isLive }: Props & { choice: string; isLive: boolean }): VNode {
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/activity', place, { crawl: choice })}>
      {(activity) => {
        const feed = { place, query, readAt: readWhileUnfinished(activity) };
        // The step that has only just begun would look like a slowdown.
        const timeline = isLive ? activity.timeline.slice(0, -1) : activity.timeline;
        return (
          <>
            <ActivityCharts timeline={timeline} readAt={feed.readAt} />
            <UrlFeed {...feed} kind="errors" records={activity.latestErrors} />
            {activity.latestRetried.length > 0 && <UrlFeed {...feed} kind="retried" records={activity.latestRetried} />}
            <UrlFeed {...feed} kind="urls" records={activity.latestUrls} />
          </>
        );
      }}
    </Loaded>
  );
}

export function CrawlView({ place, query }: Props): VNode {
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/progress', place, { crawl: place.crawl })}>
      {(figures) => {
        const { crawl, speed } = figures;
        const isLive = crawl.state === 'unfinished' && (speed.state === 'running' || speed.state === 'paused');
        return (
          <>
            <Figures figures={figures} />
            {isLive && speed.run && <SpeedControl run={speed.run} spider={place.spider} speed={speed} />}
            <Activity key={crawl.startedAt} place={place} query={query} choice={choiceOf(crawl)} isLive={isLive} />
          </>
        );
      }}
    </Loaded>
  );
}
