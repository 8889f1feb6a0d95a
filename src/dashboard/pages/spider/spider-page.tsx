import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import type { SpiderName } from '../../../text/names.js';
import { localTime } from '../../../text/wording.js';
import { type Address, linkTo, runLink, setQuery, spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { useApi } from '../../connection/use-api.js';
import { StateBadge } from '../../parts/badge.js';
import { Select } from '../../parts/filters.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { Tabs } from '../../parts/tabs.js';
import { When } from '../../parts/time.js';
import { CrawlView } from '../activity/crawl-view.js';
import { StartButton, SteerButtons } from '../controls.js';
import { DefinitionTab } from '../definition/definition-tab.js';
import { Tester } from '../definition/tester.js';
import { Analysis } from '../inspect/analysis.js';
import { Inspector } from '../inspect/inspector.js';
import { PathExplorer } from '../inspect/path-explorer.js';
import type { CrawlPlace } from '../inspect/url-columns.js';
import { ItemsTab } from '../items/items-tab.js';
import { HealthNotices } from './health-notices.js';
import { HeldNotice } from './held-notice.js';
import { SpiderHistory } from './spider-history.js';

const TRIAL_ITEMS = 5;

interface TabProps {
  place: CrawlPlace;
  query: Address['query'];
  detail: SpiderDetail;
}

interface SpiderTab {
  readonly path: string;
  readonly label: string;
  /** A spider run by a command has no record of URLs. */
  readonly forCommands?: boolean;
  show(props: TabProps): VNode;
}

const HISTORY: SpiderTab = {
  path: 'history',
  label: 'History',
  forCommands: true,
  show: ({ detail }) => <SpiderHistory detail={detail} />,
};
const TABS: readonly SpiderTab[] = [
  { path: '', label: 'Crawl', show: (props) => <CrawlView {...props} /> },
  {
    path: 'items',
    label: 'Items',
    forCommands: true,
    show: ({ place, query }) => <ItemsTab place={place} query={query} />,
  },
  { path: 'inspector', label: 'Inspector', show: (props) => <Inspector {...props} /> },
  { path: 'tester', label: 'URL tester', show: ({ place, query }) => <Tester name={place} url={query.url} /> },
  { path: 'paths', label: 'Paths', show: ({ place, query }) => <PathExplorer place={place} prefix={query.prefix} /> },
  { path: 'analysis', label: 'Data analysis', forCommands: true, show: ({ place }) => <Analysis place={place} /> },
  HISTORY,
  {
    path: 'definition',
    label: 'Definition',
    forCommands: true,
    show: ({ detail }) => <DefinitionTab detail={detail} />,
  },
];

function CrawlSelect({ place }: { place: CrawlPlace }): VNode | null {
  const history = useApi(source('GET /projects/:project/spiders/:spider/stats', place), 'slow').data?.history ?? [];
  if (history.length < 2 && !place.crawl) return null;
  const choices = history.flatMap(({ id, trial, state, startedAt }) =>
    id === null && !trial
      ? []
      : { value: String(id ?? 'trial'), label: `${localTime(startedAt)}, ${trial ? 'trial' : state}` },
  );
  return (
    <Select
      label="Crawl"
      choices={[{ value: '', label: 'Latest crawl' }, ...choices]}
      value={place.crawl ?? ''}
      onChange={(crawl) => setQuery({ crawl, page: null })}
    />
  );
}

function Summary({ entry: { project, spider, lastOkAt, nextDueAt, live, lastRun } }: { entry: FleetSpider }): VNode {
  const run = live?.run ?? lastRun;
  return (
    <>
      Project <a href={linkTo([], { project })}>{project}</a>
      {lastOkAt && (
        <>
          {' '}
          · last success <When at={lastOkAt} />
        </>
      )}
      {nextDueAt && (
        <>
          {' '}
          · due <When at={nextDueAt} />
        </>
      )}
      {run && (
        <>
          {' '}
          · <a href={runLink(run, { spider })}>run and log</a>
        </>
      )}
    </>
  );
}

function Buttons({ entry: { project, spider, state, live, command } }: { entry: FleetSpider }): VNode | null {
  if (live) return <SteerButtons run={live.run} spider={spider} state={state} />;
  if (state === 'invalid') return null;
  return (
    <>
      {!command && (
        <StartButton
          project={project}
          spiders={[spider]}
          limit={TRIAL_ITEMS}
          look=""
          label={`Trial of ${TRIAL_ITEMS} items`}
        />
      )}
      <StartButton project={project} spiders={[spider]} look="primary" label="Start" />
    </>
  );
}

export function SpiderPage({
  project,
  spider,
  tab,
  query,
}: SpiderName & { tab: string; query: Address['query'] }): VNode {
  const place = { project, spider, crawl: query.crawl };
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider', place)}>
      {(detail) => {
        const { spider: entry, held } = detail;
        const tabs = TABS.filter(({ forCommands }) => forCommands || !entry.command);
        const current = tabs.find(({ path }) => path === tab) ?? HISTORY;
        return (
          <>
            <Heading title={spider} badge={<StateBadge state={entry.state} />} note={<Summary entry={entry} />}>
              <CrawlSelect place={place} />
              <Buttons entry={entry} />
            </Heading>
            {held ? <HeldNotice held={held} /> : <HealthNotices entry={entry} />}
            <Tabs
              label="Views of this spider"
              tabs={tabs.map(({ path, label }) => ({
                label,
                href: spiderLink(place, path, { crawl: place.crawl }),
                current: path === current.path,
              }))}
            />
            <div class="stack" key={place.crawl}>
              {current.show({ place, query, detail })}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
