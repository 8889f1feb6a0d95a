import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { type Address, spiderLink } from '../../address.js';
import { Tabs } from '../../parts/tabs.js';
import { CrawlView } from '../activity/crawl-view.js';
import { DefinitionTab } from '../definition/definition-tab.js';
import { Tester } from '../definition/tester.js';
import { Analysis } from '../inspect/analysis.js';
import { Inspector } from '../inspect/inspector.js';
import { PathExplorer } from '../inspect/path-explorer.js';
import type { CrawlPlace } from '../inspect/url-columns.js';
import { ItemsTab } from '../items/items-tab.js';
import { editionOf, shownCrawl } from './crawl-standing.js';
import { TrialNotice } from './job-notices.js';
import { ShownCrawl } from './shown-crawl.js';
import { SpiderHistory } from './spider-history.js';
import { usePagedCrawl } from './use-paged-crawl.js';
import { useReread } from './use-reread.js';
import { useRevealed } from './use-revealed.js';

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
  /** It shows one crawl, and not the spider as a whole. */
  readonly ofCrawl?: boolean;
  show(props: TabProps): VNode;
}

const HISTORY: SpiderTab = {
  path: 'history',
  label: 'History',
  forCommands: true,
  show: ({ detail, query }) => <SpiderHistory detail={detail} query={query} />,
};
const TABS: readonly SpiderTab[] = [
  { path: '', label: 'Crawl', ofCrawl: true, show: (props) => <CrawlView {...props} /> },
  { path: 'items', label: 'Items', forCommands: true, ofCrawl: true, show: (props) => <ItemsTab {...props} /> },
  { path: 'inspector', label: 'Inspector', ofCrawl: true, show: (props) => <Inspector {...props} /> },
  { path: 'tester', label: 'URL tester', show: ({ place, query }) => <Tester name={place} url={query.url} /> },
  {
    path: 'paths',
    label: 'Paths',
    ofCrawl: true,
    show: ({ place, query }) => <PathExplorer place={place} prefix={query.prefix} />,
  },
  {
    path: 'analysis',
    label: 'Data analysis',
    forCommands: true,
    ofCrawl: true,
    show: ({ place, query, detail: { crawls, spider } }) => (
      <Analysis
        key={editionOf(shownCrawl(crawls, place.crawl))}
        place={place}
        query={query}
        command={spider.command}
        edition={editionOf(shownCrawl(crawls, place.crawl))}
      />
    ),
  },
  HISTORY,
  {
    path: 'definition',
    label: 'Definition',
    forCommands: true,
    show: ({ detail }) => (
      <>
        <TrialNotice detail={detail} />
        <DefinitionTab detail={detail} />
      </>
    ),
  },
];

export function SpiderTabs({ tab, ...props }: TabProps & { tab: string }): VNode {
  const { place, query, detail } = props;
  const tabs = TABS.filter(({ forCommands }) => forCommands || !detail.spider.command);
  const current = tabs.find(({ path }) => path === tab) ?? HISTORY;
  const frame = useRef<HTMLDivElement>(null);
  useRevealed(frame, [tab, query.url].join(' '));
  const crawl = shownCrawl(detail.crawls, place.crawl);
  useReread(editionOf(crawl));
  usePagedCrawl(crawl, tab === 'items' && !place.crawl && query.page !== undefined);
  const kept = { crawl: place.crawl, why: query.why, finding: query.finding, lost: query.lost };
  return (
    <div class="stack spider-tabs" ref={frame}>
      <Tabs
        label="Views of this spider"
        tabs={tabs.map(({ path, label }) => ({
          label,
          href: spiderLink(place, path, kept),
          current: path === current.path,
        }))}
      />
      {current.ofCrawl && <ShownCrawl detail={detail} chosen={place.crawl} />}
      <div class="stack" key={current.ofCrawl ? `${current.path} ${place.crawl}` : current.path}>
        {current.show(props)}
      </div>
    </div>
  );
}
