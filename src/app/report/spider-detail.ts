import { configuredInterval } from '../../crawl/politeness/rate.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlSummary } from '../../model/crawl-views.js';
import type { Definition } from '../../model/definition.js';
import type { CrawlSpeed } from '../../model/run-views.js';
import type { SpiderDetail, SpiderJob } from '../../model/spider-detail.js';
import { isoTime } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import { withoutAcceptAdvice } from '../../publish/checks/wording.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';
import type { SpiderFacts } from '../../spiders/spider-facts.js';
import { spiderHealthOf } from '../../store/health-records.js';
import { liveJobs } from '../../store/live-jobs.js';
import { type JobInRun, latestJobsOf } from '../../store/spider-jobs.js';
import { findSpider, lastValidDefinition } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { pulseOf } from '../../store/telemetry-records.js';
import type { SpiderName } from '../../text/names.js';
import { unknownSpider } from '../definitions/catalogue.js';
import { withMaskedHeaders } from '../definitions/guard/masks.js';
import { definitionFile } from '../definitions/locations.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { crawlsOf } from '../inspect/spider-crawls.js';
import { heldCrawlOf } from '../operate/held-crawls.js';
import { jobViewOf } from '../operate/view-runs.js';
import { narrowedTo } from './fleet-overview.js';
import { type FleetSnapshot, readFleet } from './read-fleet.js';

const LATEST_JOBS = 30;

/** Its last valid definition, with the project's defaults where those can be read. It looks at no other spider. */
export async function storedDefinition(
  workspace: Workspace,
  store: Store,
  { project, spider }: SpiderName,
): Promise<Definition | null> {
  const own = lastValidDefinition(store, project, spider);
  if (!own) return null;
  try {
    const { config } = await readProjectConfig(workspace, project);
    const { command = config.command, schedule = config.schedule } = own;
    return { ...withProjectDefaults(own, config), command, schedule };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return own;
  }
}

/** A damaged crawl.db is named by the views that need it, and must not hide the spider's state and history. */
function readableCrawls(workspace: Workspace, { project, spider }: SpiderName): CrawlSummary[] {
  try {
    return crawlsOf(workspace, project, spider).map(({ view }) => view.crawl);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [];
  }
}

const HOLD_FATES: Partial<Record<CrawlSummary['state'], SpiderJob['hold']>> = {
  held: 'waiting',
  published: 'accepted',
  superseded: 'replaced',
};

function spiderJobOf({ isTrial, isOfLists, ...record }: JobInRun, crawls: readonly CrawlSummary[]): SpiderJob {
  const { run, reason, detail } = record;
  const job = { ...jobViewOf(record), run, trial: isTrial === 1 && !isOfLists, lists: isOfLists === 1, hold: null };
  if (reason !== 'held') return job;
  const state = crawls.find((crawl) => crawl.run === run && !crawl.trial)?.state;
  const hold = (state && HOLD_FATES[state]) ?? 'turned-down';
  if (hold === 'waiting') return { ...job, hold };
  const warnings = job.warnings.map((warning) => ({ ...warning, message: withoutAcceptAdvice(warning.message) }));
  return { ...job, hold, detail: detail && withoutAcceptAdvice(detail), warnings };
}

/** A shared snapshot may be older than the spider's last result, and would then call a held spider `ok`. */
async function fleetThatKnows(
  workspace: Workspace,
  store: Store,
  whole: FleetSnapshot,
  { project, spider }: SpiderName,
): Promise<FleetSnapshot> {
  const fleet = narrowedTo(whole, project);
  const known = fleet.spiders.find((each) => each.spider === spider)?.lastEndedAt ?? null;
  const isCurrent = known === isoTime(spiderHealthOf(store, project, spider)?.lastEndedAt);
  return isCurrent ? fleet : readFleet(workspace, store, fleet.projects, Date.now());
}

export async function spiderDetail(
  workspace: Workspace,
  store: Store,
  fleet: FleetSnapshot,
  name: SpiderName,
): Promise<SpiderDetail> {
  const { project, spider } = name;
  const { spiders } = await fleetThatKnows(workspace, store, fleet, name);
  const row = spiders.find((each) => each.spider === spider);
  if (!row)
    throw unknownSpider(
      project,
      spider,
      spiders.map((each) => ({ name: each.spider })),
    );
  const stored = findSpider(store, project, spider);
  // Scrapy knows settings that we do not.
  const isScrapy = fleet.projects
    .find((each) => each.project === project)
    ?.spiders.find((each) => each.name === spider)?.scrapy;
  const { invalid, warnings = [] }: SpiderFacts = JSON.parse(stored?.summary ?? '{}');
  const definition = invalid === undefined ? await storedDefinition(workspace, store, name) : null;
  const crawls = readableCrawls(workspace, name);
  const published = crawls.find(({ state }) => state === 'published');
  return {
    spider: row,
    definition: definition && withMaskedHeaders(definition),
    file: stored?.file ? definitionFile(workspace, project, stored.file).label : null,
    warnings: isScrapy ? [] : warnings,
    held: heldCrawlOf(workspace, project, spider),
    jobs: latestJobsOf(store, project, spider, LATEST_JOBS).map((job) => spiderJobOf(job, crawls)),
    crawls: crawls.filter((crawl, at) => at < LATEST_JOBS || crawl === published || crawl.state === 'held'),
  };
}

export function crawlSpeed(store: Store, name: SpiderName, definition: Definition | null): CrawlSpeed {
  const intervalMs = configuredInterval(definition?.settings ?? {});
  const job = liveJobs(store, name).at(-1);
  const speed = job && pulseOf(store, job.run).speeds.find(({ spider }) => spider === name.spider);
  return {
    configured: intervalMs > 0 ? Number((1000 / intervalMs).toPrecision(6)) : null,
    override: speed?.pagesPerSecond ?? null,
    slowed: speed?.slowed ?? null,
    run: job?.run ?? null,
    state: job?.state ?? null,
  };
}
