import { pageTotals } from '../../dataset/page-totals.js';
import { urlTotals } from '../../dataset/queries/url-totals.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlQuery, SpiderOverview, SpiderStats } from '../../model/crawl-views.js';
import type { PageStats } from '../../model/page-views.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { pageStats } from '../batches/view-pages.js';
import { bytesUnder } from '../operate/bytes-under.js';
import { crawledSpiders, existingProject, projectsWithData } from './crawled-spiders.js';
import { chosenCrawl, findCrawl, readPages } from './find-crawl.js';
import { crawlsOf, type FoundCrawl } from './spider-crawls.js';

const HISTORY_LENGTH = 30;

export interface FleetStats {
  readonly spiders: readonly SpiderOverview[];
  /** What batches stored, and the index that search keeps. */
  readonly storedPages: PageStats;
  /** One line for each spider whose data could not be read. */
  readonly warnings: readonly string[];
}

function progressOf(found: FoundCrawl): Pick<SpiderOverview, 'pages' | 'items' | 'errors'> {
  const { counts } = found.view.crawl;
  if (counts) return { pages: counts.pages, items: counts.items, errors: counts.failed + counts.refused };
  if (!found.entry?.hasPages) return { pages: null, items: null, errors: null };
  const { answered, items, failed, refused } = readPages(found, pageTotals);
  return { pages: answered, items, errors: failed + refused };
}

function overviewOf(workspace: Workspace, found: FoundCrawl, crawls: readonly FoundCrawl[]): SpiderOverview {
  const { view } = found;
  return {
    ...view,
    ...progressOf(found),
    lastPublished: chosenCrawl(crawls, 'published')?.view.crawl ?? null,
    diskBytes: bytesUnder(spiderDataDir(workspace, view.project, view.spider)),
  };
}

export async function spiderStats(workspace: Workspace, store: Store, query: CrawlQuery): Promise<SpiderStats> {
  const { found, crawls } = await findCrawl(workspace, store, query);
  return {
    ...overviewOf(workspace, found, crawls),
    totals: found.entry?.hasPages ? readPages(found, urlTotals) : null,
    history: crawls.slice(0, HISTORY_LENGTH).map(({ view }) => view.crawl),
  };
}

/** One crawl of each spider that has data, in one project or in all. */
export async function fleetStats(
  workspace: Workspace,
  store: Store,
  query: Partial<Omit<CrawlQuery, 'spider'>>,
): Promise<FleetStats> {
  const projects =
    query.project === undefined
      ? projectsWithData(workspace)
      : [await existingProject(workspace, store, query.project)];
  const spiders: SpiderOverview[] = [];
  const warnings: string[] = [];
  for (const project of projects) {
    for (const spider of crawledSpiders(workspace, project)) {
      try {
        const crawls = crawlsOf(workspace, project, spider);
        const found = chosenCrawl(crawls, query.crawl ?? 'latest');
        if (found) spiders.push(overviewOf(workspace, found, crawls));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        warnings.push(error.message);
      }
    }
  }
  return { spiders, storedPages: pageStats(workspace, query.project), warnings };
}
