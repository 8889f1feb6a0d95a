import * as z from 'zod';
import {
  checkDefinitionText,
  readDefinitionText,
  saveDefinitionText,
  testDefinitionText,
} from '../../app/definitions/editor/edit-definition.js';
import { MAX_EDITED_KB } from '../../app/definitions/editor/text-file.js';
import { ConflictError, RefusedError } from '../../app/definitions/guard/refused-error.js';
import { addOfferedSite, previewOfferedSite } from '../../app/definitions/offered-site.js';
import { type TestRequest, testArchive, testUrl } from '../../app/inspect/test-url.js';
import { definitionText, textCheck } from '../../model/definition-text.js';
import { addedSpider, sitePreviewReply } from '../../model/site-preview.js';
import { archiveTest, urlTest } from '../../model/url-test.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import type { SpiderName } from '../../text/names.js';
import { HttpError } from '../http-error.js';
import { censored } from '../secret-censor.js';
import { SPIDER, spiderCensor, url } from './spider-requests.js';
import { type Api, count, name } from './typed-routes.js';

const ARCHIVED_PAGES = { usual: 20, most: 100 };

const text = z
  .string()
  .refine(
    (typed) => Buffer.byteLength(typed) <= MAX_EDITED_KB * 1024,
    `is over ${MAX_EDITED_KB} KB; edit the file on the server`,
  )
  .describe("The whole of a definition's file. A *** that is in its place keeps its secret");
const site = z.strictObject({
  url: url.describe('Of a site, a part of one, a feed or a sitemap'),
  name: name.describe("The spider's; by default it is made from the address").optional(),
});

function rethrowForHttp(error: unknown): never {
  if (error instanceof ConflictError) throw new HttpError('conflict', error.message);
  if (!(error instanceof RefusedError)) throw error;
  throw new HttpError(error.isForbidden ? 'forbidden' : 'invalid_request', error.message, error.problems);
}

export function registerDefinitionRoutes(api: Api): void {
  const { route, workspace, store, allowPrivate } = api;

  function tested<Result>(
    spider: SpiderName,
    unsaved: string | undefined,
    test: (replacement: TestRequest['replacement']) => Promise<Result>,
  ): Promise<Result> {
    return unsaved === undefined
      ? test(undefined)
      : testDefinitionText(api, spider, unsaved, test).catch(rethrowForHttp);
  }

  route(`POST ${SPIDER}/test`, {
    summary: 'Fetch and read one page as a crawl would, and store nothing',
    body: z.strictObject({
      url: url.optional(),
      callback: z.string().max(200).optional(),
      text: text.optional(),
      archive: z.boolean().describe("Read the page from the spider's archive, with no network").optional(),
    }),
    reply: urlTest,
    censor: spiderCensor(api),
    async answer({ params, body: { text: unsaved, ...body }, signal }) {
      const request = { ...params, ...body, refusePrivate: !allowPrivate, signal };
      const { response, ...test } = await tested(params, unsaved, (replacement) =>
        testUrl(workspace, store, { ...request, replacement }),
      );
      return { ...test, response: response && { ...response, headers: maskSecrets(response.headers) } };
    },
  });
  route(`POST ${SPIDER}/archive/test`, {
    summary: "Extract again from the latest pages in the spider's archive, with no network, and store nothing",
    body: z.strictObject({
      text: text.optional(),
      limit: count(1, ARCHIVED_PAGES.most, `Pages to read; ${ARCHIVED_PAGES.usual} by default`),
    }),
    reply: archiveTest,
    censor: spiderCensor(api),
    answer: ({ params, body: { text: unsaved, limit = ARCHIVED_PAGES.usual }, signal }) =>
      tested(params, unsaved, (replacement) =>
        testArchive(workspace, store, { ...params, replacement, signal }, limit),
      ),
  });
  // These have masks of their own, which have to come back as they went.
  route(`GET ${SPIDER}/definition`, {
    summary: "Read the text of a spider's file, valid or not, without its secrets and with all its problems",
    reply: definitionText,
    answer: ({ params }) => readDefinitionText(api, params),
  });
  route(`POST ${SPIDER}/definition`, {
    summary: "Replace the text of a spider's file, unless the file has changed since it was read",
    body: z.strictObject({ text, version: z.string().max(200).describe('As it was read with the text') }),
    reply: definitionText,
    answer: ({ params, body }) => saveDefinitionText(api, params, body).catch(rethrowForHttp),
  });
  route(`POST ${SPIDER}/definition/test`, {
    summary: 'List what would keep a text from being saved',
    body: z.strictObject({ text }),
    reply: textCheck,
    answer: ({ params, body }) => checkDefinitionText(api, params, body.text).catch(rethrowForHttp),
  });
  route('POST /projects/:project/sites', {
    summary: "Add a spider that finds a site's articles. The project may be a new one",
    body: site,
    reply: addedSpider,
    answer: ({ params, body }) => addOfferedSite(api, params.project, body).catch(rethrowForHttp),
  });
  route('POST /projects/:project/sites/test', {
    summary: 'Read a few pages of a site and show what its spider would find; adds nothing',
    body: site,
    reply: sitePreviewReply,
    async answer({ params: { project }, body, signal }) {
      const preview = await previewOfferedSite(api, project, body, signal).catch(rethrowForHttp);
      return censored(api, { project, spider: preview.name }, preview);
    },
  });
}
