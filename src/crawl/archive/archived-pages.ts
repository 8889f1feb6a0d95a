import type { ArchivedRequest, Capture } from '../../dataset/archive/archive-index.js';
import type { OwedPage } from '../../dataset/lost-pages.js';
import { type PageRecord, recipeOf } from '../../dataset/record/records.js';
import type { Visit } from '../../extract/page-reader.js';
import type { CrawlSession } from '../crawl-session.js';
import { ownSites } from '../fetch/own-sites.js';
import { visitOfRecord } from '../revisit/record-visit.js';
import { queueRevisit, type RevisitParts } from '../revisit/revisit-feed.js';
import { visitByRules } from '../sources/owed-pages.js';
import { withinTimeLimit } from '../time-limit.js';
import type { Replay } from './replay.js';

const BATCH = 500;

/** One that has been published, or one that has not. */
type ArchivedPage = { readonly record: PageRecord } | Pick<OwedPage, 'url' | 'visit' | 'fields'>;

/**
 * An incremental spider's listings no longer lead to its older pages. For its replay, this gives a function that queues
 * more of the archive's pages, and says whether it found any. Call it when nothing is in flight.
 */
export function archivedPageFeed(
  { input, frontier }: CrawlSession,
  parts: RevisitParts,
  replay: Replay,
): () => boolean {
  const { records, reader, enqueuer } = parts;
  const { definition } = input.order;
  const recipe = recipeOf(input.crawl.definitionHash);
  const lostVisit = input.dataset.prepare<[string], string | null>('SELECT visit FROM lost_pages WHERE identity = ?');
  let after = '';

  function addressOf(capture: Capture, { hadLogin, mark = '' }: ArchivedRequest): string {
    const url = new URL(replay.secrets.restore(capture.url + mark));
    const site = hadLogin && ownSites(definition).find(({ host, username }) => host === url.host && username);
    return (site ? Object.assign(url, { username: site.username, password: site.password }) : url).href;
  }

  function pageOf(capture: Capture): ArchivedPage[] {
    const request: ArchivedRequest = JSON.parse(capture.request);
    const url = addressOf(capture, request);
    const identity = enqueuer.identityOf(url);
    const record = records.at(identity);
    const isWanted = record ? replay.isCurrent(record, capture.at) : request.kind === 'page' && !request.listing;
    if (capture.status >= 300 || !isWanted) return [];
    return [record ? { record } : { url, visit: lostVisit.pluck().get(identity) ?? '{}', fields: null }];
  }

  const visitOf = (page: ArchivedPage): Visit | null =>
    'record' in page ? visitOfRecord(page.record, recipe, definition, reader) : visitByRules(page, definition, reader);

  return () => {
    if (!definition.settings?.DELTAFETCH_ENABLED) return false;
    const captures = replay.archive.index.capturesAfter(after, BATCH);
    after = captures.at(-1)?.key ?? after;
    const pages = captures.flatMap(pageOf);
    const visits = withinTimeLimit(() => pages.map((page) => [page, visitOf(page)] as const));
    const revisits = visits.filter(([page, visit]) => 'record' in page && queueRevisit(parts, page.record, visit));
    if (revisits.length > 0) frontier.load();
    for (const [page, visit] of visits) if ('url' in page && visit) enqueuer.addOwed({ url: page.url, visit }, 1);
    return captures.length > 0;
  };
}
