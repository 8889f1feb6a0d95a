import { Records } from '../dataset/record/records.js';
import { isDynamic } from '../spiders/field-kinds.js';
import { CHECKPOINT_LIFE_MS } from './checkpoint-plan.js';
import type { CrawlParts, CrawlSession } from './crawl-session.js';
import { Enqueuer } from './frontier/enqueuer.js';
import { PageCache } from './page-cache.js';
import { PageHandler, type Settle } from './page-handler.js';
import { PageJudge } from './page-judge.js';
import { Outages } from './politeness/outages.js';
import { monotonicNow } from './politeness/rate.js';
import { RobotsGate } from './politeness/robots-gate.js';
import { revisitFeed } from './revisit/revisit-feed.js';
import { VersionKeeper } from './revisit/version-keeper.js';
import { owedPageFeed } from './sources/owed-pages.js';
import { Seeds } from './sources/seeds.js';
import { sitemapSince } from './sources/sitemap-settings.js';

const PROGRESS_CHECK_MS = 1000;

/** A spider's crawl: it sets out from the definition's URLs, follows links, and keeps its items in the checkpoint. */
export async function assembleSpiderCrawl(session: CrawlSession): Promise<CrawlParts> {
  const { order, dataset, crawl, replay } = session.input;
  const { checkpoint, frontier, recorder, fetcher, scheduler, log, signal } = session;
  const { definition } = order;
  const { start_urls: [firstUrl] = [], settings = {} } = definition;
  session.every(PROGRESS_CHECK_MS, () => log.progress(session.counts, frontier.size, monotonicNow()));

  const robots = new RobotsGate(definition, fetcher, scheduler, signal);
  // The first robots.txt is fetched while the page reader, which is most of the code, loads.
  if (firstUrl) robots.rulesFor(new URL(firstUrl).origin).catch(session.fail);
  const reader = await (await import('../extract/create-page-reader.js')).createPageReader(definition);

  const enqueuer = new Enqueuer(definition, checkpoint, frontier, recorder);
  const seeds = new Seeds(definition, reader, enqueuer, frontier, crawl.templateCursors);
  const since = sitemapSince(settings.SITEMAP_SINCE, crawl.startedAt);
  const cache = new PageCache(dataset, order, since);
  const judge = new PageJudge(definition, reader, enqueuer);
  const records = new Records(dataset, crawl.id);
  const rules = new (await import('./revisit/revisit-rules.js')).RevisitRules(definition);
  const feedOwed = owedPageFeed(session, reader, enqueuer);
  const revisitParts = { records, rules, reader, enqueuer };
  const feedRevisits = replay
    ? (await import('./archive/archived-pages.js')).archivedPageFeed(session, revisitParts, replay)
    : revisitFeed(session, revisitParts);
  const preset =
    definition.preset && new (await import('./preset/preset-crawl.js')).PresetCrawl(session, enqueuer, robots);
  const settle: Settle = (page, found, items) => {
    const outcome = replay?.outcomeOf(page, found) ?? found;
    session.settle(page, preset?.outcomeOf(page, outcome) ?? outcome, items);
  };
  const mayPostpone = order.limit === null && !replay && Date.now() - crawl.startedAt < CHECKPOINT_LIFE_MS;
  const outages = new Outages(robots, checkpoint, mayPostpone);
  const versions = new VersionKeeper(session, records, rules);
  const dynamic = isDynamic(definition)
    ? new (await import('./dynamic/dynamic-crawl.js')).DynamicCrawl(session, { enqueuer, outages, versions })
    : undefined;
  return {
    seeds,
    feedOwed: () => feedOwed() || preset?.feed() || feedRevisits(),
    enqueuer,
    outages,
    fetcherFor: (page) => preset?.undated.keptAnswerTo(page) ?? dynamic?.sourceFor(page) ?? fetcher,
    handler: new PageHandler({
      definition,
      reader,
      enqueuer,
      recorder,
      cache,
      judge,
      versions,
      dynamic,
      preset,
      sitemapSince: since,
      pdfMode: settings.PDF_MODE,
      signal,
      settle,
    }),
    settle,
    save: () => checkpoint.save(seeds.cursors),
  };
}
