import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { UrlFilter } from '../../../model/crawl-views.js';
import type { LostPages } from '../../../model/held-crawl.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import type { SpiderName } from '../../../text/names.js';
import { withoutLogin } from '../../../text/web-url.js';
import { chosenCrawl, findCrawl } from '../find-crawl.js';
import { viewInChild } from '../view-in-child.js';
import { requireHeld } from './held-preview.js';
import { missingUrls } from './missing-urls.js';
import { DEFAULT_LOST_PAGES } from './recorded-losses.js';

const NONE: LostPages = { total: 0, pages: [], recorded: false };
const UNEXPLAINED = 'the held crawl has no item with this URL';

/** The pages that accepting the held crawl would drop. An incremental crawl drops none. */
export async function listLostPages(
  workspace: Workspace,
  store: Store,
  query: SpiderName & Pick<UrlFilter, 'limit' | 'offset'>,
  signal: AbortSignal,
): Promise<LostPages> {
  const held = requireHeld(workspace, query);
  const ofHeld = { ...query, crawl: held.crawl };
  const { found, crawls } = await findCrawl(workspace, store, ofHeld);
  const published = chosenCrawl(crawls, 'published');
  if (!published || held.incremental) return NONE;
  if (held.changes && found.entry?.hasPages && published.entry?.hasPages) {
    const pages = held.changes.gone > 0 ? await viewInChild('lost', workspace, store, ofHeld, signal) : [];
    return {
      total: held.changes.gone,
      pages: pages.map(({ url, why }) => ({ url: withoutLogin(url), why })),
      recorded: true,
    };
  }
  if (!published.file || !existsSync(published.file)) return NONE;
  const { offset = 0, limit = DEFAULT_LOST_PAGES } = query;
  const { total, urls } = await missingUrls(published.file, resolve(workspace.home, held.file), offset, limit);
  return { total, pages: urls.map((url) => ({ url: withoutLogin(url), why: UNEXPLAINED })), recorded: false };
}
