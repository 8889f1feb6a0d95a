import type { FastifySchema } from 'fastify';
import { anyObject, flag, integer, listOf, object, text, textOrNull, urlText } from '../json-schema.js';

const MAX_URLS = 1000;
const time = { type: 'string', format: 'date-time' };
const config = { ...anyObject, description: "Top-level keys of the spider's definition. Null removes one" };
const id = { ...text, description: 'PROJECT:SPIDER' };

function route(summary: string, reply: object, more: FastifySchema = {}): FastifySchema {
  const error = object({ error: object({ code: text, message: text, errors: listOf(anyObject) }) });
  const response = { 200: { description: 'Success', ...reply }, '4xx': { description: 'Refused', ...error } };
  return { summary, tags: ['algolia'], response, ...more };
}

const ofCrawler = { params: object({ id }, ['id']) };
const ofTask = { params: object({ id, taskId: text }, ['id', 'taskId']) };
const task = object({ taskId: text });

type Route = 'list' | 'get' | 'reindex' | 'pause' | 'run' | 'urls' | 'patch' | 'test' | 'task' | 'cancel' | 'stats';

export const SCHEMAS: Record<Route, FastifySchema> = {
  list: route(
    'List the crawlers',
    object({ items: listOf(object({ id, name: text })), page: integer, itemsPerPage: integer, total: integer }),
    {
      querystring: object({
        page: { ...integer, minimum: 1, maximum: 1_000_000, default: 1 },
        itemsPerPage: { ...integer, minimum: 1, maximum: 100, default: 20 },
        name: text,
      }),
    },
  ),
  get: route(
    "Read a crawler's state",
    object({
      name: text,
      createdAt: time,
      updatedAt: time,
      running: flag,
      reindexing: flag,
      blocked: flag,
      blockingError: text,
      blockingTaskId: text,
      lastReindexStartAt: textOrNull,
      lastReindexStartedAt: textOrNull,
      lastReindexEndedAt: textOrNull,
      config: anyObject,
    }),
    { ...ofCrawler, querystring: object({ withConfig: { ...flag, default: false } }) },
  ),
  reindex: route('Start or continue a crawl', task, ofCrawler),
  pause: route('Pause a crawler, whether or not it is crawling', task, ofCrawler),
  run: route('Unpause a crawler', task, ofCrawler),
  urls: route('Crawl single URLs', task, {
    ...ofCrawler,
    body: object(
      {
        urls: { ...listOf(urlText), minItems: 1, maxItems: MAX_URLS },
        save: { ...flag, default: false, description: 'Add them to extraUrls' },
      },
      ['urls'],
    ),
  }),
  patch: route("Replace top-level keys of a crawler's config", task, { ...ofCrawler, body: config }),
  test: route(
    'Fetch and read one URL, and store nothing',
    object({
      startDate: time,
      endDate: time,
      logs: listOf(listOf(text)),
      links: listOf(text),
      records: listOf(object({ indexName: text, records: listOf(anyObject) })),
      error: object({ code: text, message: text }),
    }),
    { ...ofCrawler, body: object({ url: urlText, config }, ['url']) },
  ),
  task: route('Poll a task', object({ pending: flag }), ofTask),
  cancel: route('Clear a blocking task, or stop a pending one', object({}), ofTask),
  stats: route(
    "Count the latest crawl's URLs by status",
    object({
      count: integer,
      data: listOf(
        object({ status: text, reason: text, category: text, count: integer, nbUrls: integer, readable: text }),
      ),
    }),
    ofCrawler,
  ),
};
