import { PassThrough } from 'node:stream';
import * as z from 'zod';
import { parseCrawlChoice } from '../../app/inspect/crawl-choice.js';
import { exactItem } from '../../app/inspect/csv-sheet.js';
import { planExport } from '../../app/inspect/export-sources.js';
import { DEFAULT_ITEMS, listItems } from '../../app/inspect/list-items.js';
import { type ItemSource, writeExport } from '../../app/inspect/write-export.js';
import { withoutSecrets } from '../../crawl/fetch/secret-texts.js';
import type { ItemBatches } from '../../dataset/queries/item-batches.js';
import { itemList } from '../../model/crawl-views.js';
import { EXPORT_FORMATS, type ExportFormat } from '../../model/export-formats.js';
import { parseSince } from '../../text/deadline.js';
import { HttpError } from '../http-error.js';
import { MAX_EXPORTS } from '../limits.js';
import { censored, secretFinder } from '../secret-censor.js';
import { crawlOf, SPIDER } from './spider-requests.js';
import { type Api, count } from './typed-routes.js';

const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: 'application/x-ndjson',
  json: 'application/json',
  csv: 'text/csv; charset=utf-8',
  parquet: 'application/vnd.apache.parquet',
};

/** Without the secrets, and only for as long as someone waits. */
function served(source: ItemSource, secrets: readonly string[], signal: AbortSignal): ItemSource {
  const escaped = secrets.map((secret) => JSON.stringify(secret).slice(1, -1));
  const masked = (line: string): string =>
    escaped.some((secret) => line.includes(secret)) ? JSON.stringify(withoutSecrets(exactItem(line), secrets)) : line;
  async function* read(): ItemBatches {
    for await (const lines of source.read()) {
      signal.throwIfAborted();
      yield lines.map(masked);
    }
  }
  return { read };
}

export function registerItemRoutes(api: Api): void {
  const { route, download, workspace, store } = api;
  const crawl = (usual: string): z.ZodType<string | undefined> =>
    z.string().max(20).describe(`latest, published, trial or a crawl's number; ${usual} by default`).optional();
  const flag = (description: string): z.ZodType<boolean | undefined> => z.stringbool().describe(description).optional();
  let exports = 0;

  route(`GET ${SPIDER}/items`, {
    summary: "Page through a crawl's items",
    query: z.strictObject({
      crawl: crawl('latest'),
      match: z.string().max(2000).describe('Words in its values, in any order and case').optional(),
      limit: count(1, 1000, `${DEFAULT_ITEMS} by default`),
      after: z.string().max(100).describe("The last page's `next`").optional(),
      before: z.string().max(100).describe("The last page's `previous`").optional(),
    }),
    reply: itemList,
    censor: (answer, { params }) => censored(api, params, answer),
    answer: ({ params, query: { crawl, ...filter }, signal }) =>
      listItems(workspace, store, { ...filter, ...crawlOf(params, { crawl }) }, signal),
  });

  download(`GET ${SPIDER}/export`, {
    summary: "Download a spider's items, as crawlctl export writes them",
    types: [...Object.values(MEDIA_TYPES), 'application/gzip'],
    query: z.strictObject({
      crawl: crawl('published'),
      format: z.enum(EXPORT_FORMATS).describe('jsonl by default').optional(),
      all: flag("Every published crawl, with each URL's newest items"),
      since: z.string().max(100).describe('Like all, from a date, a moment or a duration ago').optional(),
      fields: z.string().max(8192).describe('Comma-separated').optional(),
      delimiter: z.enum([',', ';', '|', 'tab']).optional(),
      raw: flag('CSV with nothing cut or escaped'),
      gzip: flag('Compress it'),
    }),
    async answer({ params, query, signal }) {
      const { format = 'jsonl', all, raw, gzip } = query;
      const { sources } = await planExport(workspace, store, {
        ...params,
        all,
        crawl: query.crawl === undefined ? undefined : parseCrawlChoice(query.crawl),
        since: query.since === undefined ? undefined : parseSince(query.since, 'since'),
      });
      const secrets = await secretFinder(api)(params.project, params.spider);
      const fields = query.fields ? query.fields.split(',').map((name) => name.trim()) : undefined;
      const layout = { format, fields, raw, gzip, delimiter: query.delimiter?.replace('tab', '\t') };
      signal.throwIfAborted();
      if (exports >= MAX_EXPORTS) throw new HttpError('busy', `${MAX_EXPORTS} exports are under way; try again later`);
      exports += 1;
      const body = new PassThrough();
      signal.addEventListener('abort', () => body.destroy(signal.reason));
      const shown = sources.map((source) => served(source, secrets, signal));
      void writeExport(shown, layout, body)
        .catch((error) => body.destroy(error))
        .finally(() => {
          exports -= 1;
        });
      const name = `${params.spider}.${format}${gzip ? '.gz' : ''}`;
      return { name, type: gzip ? 'application/gzip' : MEDIA_TYPES[format], body };
    },
  });
}
