import * as z from 'zod';
import { testUrl } from '../../app/inspect/test-url.js';
import { urlTest } from '../../model/url-test.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import { SPIDER, spiderCensor, url } from './spider-requests.js';
import type { Api } from './typed-routes.js';

export function registerDefinitionRoutes(api: Api): void {
  const { route, workspace, store, allowPrivate } = api;

  route(`POST ${SPIDER}/test`, {
    summary: 'Fetch and read one page as a crawl would, and store nothing',
    body: z.strictObject({ url: url.optional(), callback: z.string().max(200).optional() }),
    reply: urlTest,
    censor: spiderCensor(api),
    async answer({ params, body, signal }) {
      const request = { ...params, ...body, refusePrivate: !allowPrivate, signal };
      const { response, ...test } = await testUrl(workspace, store, request);
      return { ...test, response: response && { ...response, headers: maskSecrets(response.headers) } };
    },
  });
}
