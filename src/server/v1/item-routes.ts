import { PassThrough } from 'node:stream';
import * as z from 'zod';
import { parseCrawlChoice } from '../../app/inspect/crawl-choice.js';
import { exactItem } from '../../app/inspect/csv-sheet.js';
import { type ExportPlan, planExport } from '../../app/inspect/export-sources.js';
import { DEFAULT_ITEMS, listItems } from '../../app/inspect/list-items.js';
import { type ItemSource, writeExport } from '../../app/inspect/write-export.js';
import { withoutSecrets } from '../../crawl/fetch/secret-texts.js';
import type { ItemBatches } from '../../dataset/queries/item-batches.js';
import { itemList } from '../../model/crawl-views.js';
import { EXPORT_FORMATS, type ExportFormat } from '../../model/export-formats.js';
import { parseSince } from '../../text/deadline.js';
import type { SpiderName } from '../../text/names.js';
import { HttpError } from '../http-error.js';
import { MAX_EXPORTS } from '../limits.js';
import { censored, secretFinder } from '../secret-censor.js';
import { crawlOf, SPIDER } from './spider-requests.js';
import { TICKET_SECONDS, Tickets } from './tickets.js';
import { type Api, count } from './typed-routes.js';

const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: 'application/x-ndjson',
  json: 'application/json',
  csv: 'text/csv; charset=utf-8',
  parquet: 'application/vnd.apache.parquet',
};

const crawl = (usual: string): z.ZodOptional<z.ZodString> =>
  z.string().max(20).describe(`latest, published, trial or a crawl's number; ${usual} by default`).optional();
const flag = (description: string): z.ZodOptional<z.ZodType<boolean>> =>
  z.stringbool().describe(description).optional();

type ExportRequest = z.infer<typeof exportRequest>;
const exportRequest = z.strictObject({
  crawl: crawl('published'),
  format: z.enum(EXPORT_FORMATS).describe('jsonl by default').optional(),
  all: flag("Every published crawl, with each URL's newest items"),
  since: z.string().max(100).describe('Like all, from a date, a moment or a duration ago').optional(),
  fields: z.string().max(8192).describe('Comma-separated').optional(),
  delimiter: z.enum([',', ';', '|', 'tab']).optional(),
  raw: flag('CSV with nothing cut or escaped'),
  gzip: flag('Compress it'),
});

interface ExportFile {
  readonly name: string;
  readonly type: string;
  readonly body: PassThrough;
}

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
  const tickets = new Tickets<[SpiderName, ExportRequest]>();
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

  function refuseWhenBusy(): void {
    if (exports >= MAX_EXPORTS) throw new HttpError('busy', `${MAX_EXPORTS} exports are under way; try again later`);
  }

  function plan(name: SpiderName, { all, crawl, since }: ExportRequest): Promise<ExportPlan> {
    return planExport(workspace, store, {
      ...name,
      all,
      crawl: crawl === undefined ? undefined : parseCrawlChoice(crawl),
      since: since === undefined ? undefined : parseSince(since, 'since'),
    });
  }

  async function exported(name: SpiderName, request: ExportRequest, signal: AbortSignal): Promise<ExportFile> {
    const { format = 'jsonl', raw, gzip } = request;
    const { sources } = await plan(name, request);
    const secrets = await secretFinder(api)(name.project, name.spider);
    const fields = request.fields ? request.fields.split(',').map((field) => field.trim()) : undefined;
    const layout = { format, fields, raw, gzip, delimiter: request.delimiter?.replace('tab', '\t') };
    signal.throwIfAborted();
    refuseWhenBusy();
    exports += 1;
    const body = new PassThrough();
    signal.addEventListener('abort', () => body.destroy(signal.reason));
    const shown = sources.map((source) => served(source, secrets, signal));
    void writeExport(shown, layout, body)
      .catch((error) => body.destroy(error))
      .finally(() => {
        exports -= 1;
      });
    const type = gzip ? 'application/gzip' : MEDIA_TYPES[format];
    return { name: `${name.spider}.${format}${gzip ? '.gz' : ''}`, type, body };
  }

  download(`GET ${SPIDER}/export`, {
    summary: "Download a spider's items, as crawlctl export writes them",
    types: [...Object.values(MEDIA_TYPES), 'application/gzip'],
    query: exportRequest,
    answer: ({ params, query, signal }) => exported(params, query, signal),
  });

  route(`POST ${SPIDER}/export-ticket`, {
    summary: `Allow one download of a crawl's items without the key, within ${TICKET_SECONDS} s`,
    body: exportRequest.pick({ crawl: true, format: true }),
    reply: z.object({ ticket: z.string() }),
    async answer({ params, body }) {
      // A browser does not say why a download failed, so what can be refused is refused here.
      await plan(params, body);
      refuseWhenBusy();
      return { ticket: tickets.issue([params, body]) };
    },
  });

  download('GET /download', {
    summary: 'Download the export that a ticket allows',
    open: true,
    types: Object.values(MEDIA_TYPES),
    query: z.strictObject({ ticket: z.string().max(100).optional() }),
    answer({ query: { ticket = '' }, signal }) {
      const grant = tickets.redeem(ticket);
      if (!grant) throw new HttpError('unauthorized', 'the ticket is unknown, used or too old; ask for another');
      return exported(...grant, signal);
    },
  });
}
