import { setMaxListeners } from 'node:events';
import type { FastifyInstance } from 'fastify';
import { parseTags } from '../../app/batches/page-options.js';
import { searchPages } from '../../app/batches/search-pages.js';
import { UrlStorer } from '../../app/batches/url-storer.js';
import { newestPages, pageStats } from '../../app/batches/view-pages.js';
import type { ServedSearch } from '../../app/semantic-search/served-search.js';
import type { PageHead, PageStats } from '../../model/page-views.js';
import { MB } from '../../model/units.js';
import { censoredPages } from '../secret-censor.js';
import type { ServerContext } from '../server-context.js';
import { SCHEMAS } from './schemas.js';

interface StoreBody {
  url: string;
  retention_policy?: string | null;
  tags?: string | null;
}
interface SearchBody {
  query: string;
  limit: number;
  tags?: string | null;
}

/** Pages that take longer are embedded in the background. */
const EMBEDDING_WAIT_MS = 10_000;

function answer(data: object): object {
  return { success: true, data, timestamp: new Date().toISOString() };
}

function pageOf({ url, title, fetchedAt, policy, tags, project, spider }: PageHead): object {
  return { url, title, timestamp: fetchedAt, retention_policy: policy, tags: tags.join(','), project, spider };
}

function statsOf({ listed, fromSpiders, gone, bytes, policies, topTags, recentActivity }: PageStats): object {
  return {
    total_pages: listed,
    spider_pages: fromSpiders,
    gone_pages: gone,
    database_size_bytes: bytes,
    database_size_mb: Number((bytes / MB).toFixed(2)),
    retention_breakdown: Object.fromEntries(policies.map(({ policy, pages }) => [policy, pages])),
    recent_activity: recentActivity.map(({ date, pages }) => ({ date, count: pages })),
    top_tags: topTags.map(({ tag, pages }) => ({ tag, count: pages })),
  };
}

export function registerRagRoutes(app: FastifyInstance, context: ServerContext, warn: (line: string) => void): void {
  const { workspace, store, allowPrivate } = context;
  const storer = new UrlStorer(workspace, store, { allowPrivate });
  app.addHook('preClose', () => storer.close());

  const closing = new AbortController();
  // Each search under way listens.
  setMaxListeners(0, closing.signal);
  app.addHook('preClose', async () => closing.abort());
  let byMeaning: Promise<ServedSearch> | undefined;
  function searchByMeaning(): Promise<ServedSearch> {
    const options = { env: process.env, signal: closing.signal, waitMs: EMBEDDING_WAIT_MS, warn };
    byMeaning ??= import('../../app/semantic-search/served-search.js').then(
      ({ ServedSearch }) => new ServedSearch(workspace, store, options),
    );
    return byMeaning;
  }

  app.post<{ Body: StoreBody }>('/api/v1/crawl/store', { schema: SCHEMAS.store }, ({ body }) =>
    storer.store({ url: body.url, policy: body.retention_policy ?? undefined, tags: body.tags ?? undefined }),
  );
  app.get('/api/v1/stats', { schema: SCHEMAS.stats }, async () => answer(statsOf(pageStats(workspace))));
  app.get<{ Querystring: { limit: number } }>('/api/v1/memory', { schema: SCHEMAS.memory }, async ({ query }) => {
    const content = (await censoredPages(context, newestPages(workspace, query.limit))).map(pageOf);
    return answer({ content, count: content.length });
  });
  app.post<{ Body: SearchBody }>('/api/v1/search', { schema: SCHEMAS.search }, async ({ body }) => {
    const { query, limit } = body;
    const tags = body.tags ? parseTags(body.tags, 'tags') : undefined;
    // These clients ask in sentences, so a page need not have every word.
    const request = { query, limit, tags, any: true };
    const { results: hits, ...ranking } = process.env.EMBEDDINGS_URL?.trim()
      ? await (await searchByMeaning()).search(request)
      : { results: await searchPages(workspace, store, request) };
    const results = (await censoredPages(context, hits)).map((hit) => ({
      ...pageOf(hit),
      content: hit.snippet,
      score: hit.score,
    }));
    return answer({ query, results, count: results.length, ...ranking });
  });
}
