import type { Json } from '../../model/definition.js';
import type { UrlTest } from '../../model/url-test.js';
import type { Workspace } from '../../model/workspace.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { parseWebUrl } from '../batches/page-options.js';
import { testUrl } from '../inspect/test-url.js';
import { checkPublicUrls, definedCrawler } from './find-crawler.js';
import { type ConfigPatch, patchedConfig } from './patched-config.js';
import { namedReason, reasonForStatus } from './url-stats.js';

export interface CrawlerTestRequest {
  readonly url: string;
  /** Applies to this test alone. */
  readonly config?: ConfigPatch | undefined;
  readonly allowPrivate: boolean;
  readonly signal?: AbortSignal;
}

export interface CrawlerTest {
  readonly startDate: string;
  readonly endDate: string;
  /** Each entry is a list, as the arguments of a call to console.log are. */
  readonly logs: readonly (readonly string[])[];
  readonly records: readonly { readonly indexName: string; readonly records: readonly Json[] }[];
  /** Those that a crawl would follow. */
  readonly links: readonly string[];
  readonly error?: { readonly code: string; readonly message: string };
}

function errorOf({ errors, response }: UrlTest): CrawlerTest['error'] {
  if (errors.length === 0) return undefined;
  const message = maskSecrets(errors.join('; '));
  if (!response) return { code: namedReason(message) ?? 'fetch_failed', message };
  return { code: response.status >= 300 ? reasonForStatus(response.status) : 'extraction_failed', message };
}

export async function testCrawler(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  { config = {}, allowPrivate, signal, ...typed }: CrawlerTestRequest,
): Promise<CrawlerTest> {
  const crawler = await definedCrawler(workspace, store, name);
  const url = parseWebUrl(typed.url, 'url');
  if (!allowPrivate) checkPublicUrls(crawler, [url]);
  const { definition } = patchedConfig(crawler, config, allowPrivate);
  const test = await testUrl(workspace, store, {
    ...name,
    url,
    signal,
    replacement: { definition, source: 'config' },
  });
  const { reason } = test.verdict;
  const logs = [...test.logs, ...(reason === null ? [] : [`a crawl would leave this URL alone: ${reason}`])];
  return {
    startDate: test.startedAt,
    endDate: test.endedAt,
    logs: logs.map((line) => [maskSecrets(line)]),
    records: test.items.length > 0 ? [{ indexName: name.spider, records: test.items }] : [],
    links: test.links.filter(({ followed }) => followed).map((link) => link.url),
    error: errorOf(test),
  };
}
