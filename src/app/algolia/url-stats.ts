import { STATUS_CODES } from 'node:http';
import type { UrlCount, UrlTotals } from '../../model/crawl-views.js';
import { URL_RESULTS } from '../../model/url-results.js';
import type { Workspace } from '../../model/workspace.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { NoCrawlError } from '../inspect/crawled-spiders.js';
import { crawlsOf } from '../inspect/spider-crawls.js';
import { viewInChild } from '../inspect/view-in-child.js';

export interface UrlGroup {
  readonly status: 'DONE' | 'SKIPPED' | 'FAILED';
  /** For programs. */
  readonly reason: string;
  readonly category: 'success' | 'fetch' | 'extraction';
  readonly readable: string;
  readonly count: number;
}

const NAMED_REASONS: readonly [RegExp, string][] = [
  [/^robots\.txt forbids/, 'forbidden_by_robotstxt'],
  [/exclusionPatterns/, 'excluded_by_pattern'],
  [/allowed_domains/, 'domain_not_allowed'],
  [/DEPTH_LIMIT/, 'too_deep'],
  [/private address/, 'private_address'],
];

/** As in `http_not_found`. */
export function reasonForStatus(status: number): string {
  return `http_${(STATUS_CODES[status] ?? String(status)).toLowerCase().replace(/\W+/g, '_')}`;
}

export function namedReason(text: string): string | undefined {
  return NAMED_REASONS.find(([pattern]) => pattern.test(text))?.[1];
}

function groupOf({ result, status, reason: text, count }: UrlCount): UrlGroup {
  if (result === 'done') return { status: 'DONE', reason: 'success', category: 'success', readable: 'Success', count };
  if (result === 'redirected') {
    return { status: 'SKIPPED', reason: 'http_redirect', category: 'fetch', readable: 'Redirected', count };
  }
  const readable = maskSecrets(text ?? 'Other reasons');
  const named = namedReason(readable);
  if (result === 'skipped' || result === 'ignored') {
    return { status: 'SKIPPED', reason: named ?? result, category: 'fetch', readable, count };
  }
  if (result === 'junk') return { status: 'FAILED', reason: 'junk', category: 'extraction', readable, count };
  if (status !== null && status < 300 && named === undefined) {
    return { status: 'FAILED', reason: 'extraction_failed', category: 'extraction', readable, count };
  }
  const reason = named ?? (status === null ? 'fetch_failed' : reasonForStatus(status));
  return { status: 'FAILED', reason, category: 'fetch', readable, count };
}

/** The largest first. URLs that are still queued have no status yet. */
function urlGroups({ results, reasons }: Pick<UrlTotals, 'results' | 'reasons'>): UrlGroup[] {
  // The rarest reasons are not listed, but their URLs must still be counted.
  const unlisted = URL_RESULTS.map((result): UrlCount => {
    const listed = reasons.reduce((sum, one) => sum + (one.result === result ? one.count : 0), 0);
    return { result, status: null, reason: null, count: results[result] - listed };
  });
  const groups = new Map<string, UrlGroup>();
  for (const one of [...reasons, ...unlisted].filter(({ result, count }) => result !== 'queued' && count > 0)) {
    const group = groupOf(one);
    const key = [group.status, group.reason, group.readable].join();
    groups.set(key, { ...group, count: group.count + (groups.get(key)?.count ?? 0) });
  }
  return [...groups.values()].sort((a, b) => b.count - a.count);
}

/** Of the latest crawl that is no trial. A spider that has not crawled, or runs as a command, has none. */
export async function urlStats(
  workspace: Workspace,
  store: Store,
  { project, spider }: SpiderName,
  signal: AbortSignal,
): Promise<{ count: number; data: (UrlGroup & { readonly nbUrls: number })[] }> {
  const crawl = crawlsOf(workspace, project, spider).find(({ view }) => !view.crawl.trial)?.view.crawl.id;
  try {
    const data = crawl
      ? urlGroups((await viewInChild('totals', workspace, store, { project, spider, crawl }, signal)).totals)
      : [];
    // Algolia's reference calls a group's size `count`, and its client `nbUrls`.
    return {
      count: data.reduce((sum, { count }) => sum + count, 0),
      data: data.map((group) => ({ ...group, nbUrls: group.count })),
    };
  } catch (error) {
    if (error instanceof NoCrawlError) return { count: 0, data: [] };
    throw error;
  }
}
