import type { Definition } from '../../../model/definition.js';
import type { FetcherHooks } from '../fetcher.js';
import type { HttpClient } from '../http-client.js';
import type { Network } from '../network.js';

/** What the browser shares with the rest of its crawl. */
export interface BrowserParts {
  readonly definition: Definition;
  readonly hooks: FetcherHooks;
  readonly network: Network;
  readonly http: HttpClient;
}
