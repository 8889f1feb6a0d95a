import type { FastifySchema } from 'fastify';
import { anyObject, flag, integer, object, text, textOrNull, urlText } from '../json-schema.js';

const MAX_LIMIT = 1000;
const tags = { ...textOrNull, description: 'Separated by commas' };

const limit = (usual: number): object => ({ ...integer, minimum: 1, maximum: MAX_LIMIT, default: usual });

function route(summary: string, request: FastifySchema, data: string): FastifySchema {
  const reply = object({
    success: flag,
    data: { ...anyObject, description: data },
    timestamp: text,
  });
  return { summary, tags: ['rag'], ...request, response: { 200: { description: 'Success', ...reply } } };
}

export const SCHEMAS: Record<'store' | 'stats' | 'memory' | 'search', FastifySchema> = {
  store: {
    summary: 'Fetch a page and store it',
    tags: ['rag'],
    body: object({ url: urlText, retention_policy: textOrNull, tags }, ['url']),
    response: {
      200: {
        description: 'The page is stored, or `error` says why not',
        ...object({ success: flag, url: text, title: textOrNull, error: text }),
      },
    },
  },
  stats: route('Count the stored pages', {}, 'Page counts, storage, recent_activity and top_tags'),
  memory: route('List the newest stored pages', { querystring: object({ limit: limit(100) }) }, 'content and count'),
  search: route(
    'Search the stored pages by text and tags, and by meaning if EMBEDDINGS_URL is set',
    { body: object({ query: { ...text, minLength: 1, maxLength: 1000 }, limit: limit(5), tags }, ['query']) },
    'query, results (the best first) and count; with EMBEDDINGS_URL, also semantic and warnings',
  ),
};
