import type { Definition, Settings } from '../../model/definition.js';
import { AddressGuard } from './address-guard.js';
import { isChallenge } from './challenge.js';
import { failure, unlessLocalFault } from './failure.js';
import type { Fetcher, FetcherHooks } from './fetcher.js';
import { HttpClient } from './http-client.js';
import { Network } from './network.js';
import { chooseProxies } from './proxy-choice.js';

const NEEDS_BROWSER = 'the site answered with a browser challenge; set CLOUDFLARE_ENABLED to load it in Chromium';

function strategyOf(settings: Settings = {}): 'http' | 'hybrid' | 'browser_only' {
  if (!settings.CLOUDFLARE_ENABLED && !settings.BROWSER_ENABLED) return 'http';
  return settings.CLOUDFLARE_STRATEGY ?? (settings.CLOUDFLARE_ENABLED ? 'hybrid' : 'browser_only');
}

function plainFetcher(http: HttpClient, network: Network): Fetcher {
  return {
    capacity: Number.POSITIVE_INFINITY,
    async fetch(request) {
      const result = unlessLocalFault(await http.fetch(request));
      return result.ok && isChallenge(result) ? failure('challenged', NEEDS_BROWSER) : result;
    },
    close: async () => network.close(),
  };
}

/** Throws a UserError for a header or a proxy that no request could use. */
export function createFetcher(
  definition: Definition,
  hooks: FetcherHooks,
  guard: AddressGuard = new AddressGuard(definition),
): Fetcher {
  const network = new Network(guard, chooseProxies(definition.settings, process.env));
  const http = new HttpClient(definition, network);
  const strategy = strategyOf(definition.settings);
  if (strategy === 'http') return plainFetcher(http, network);

  // The browser's code loads only for the spiders that use it.
  let loaded: Fetcher | undefined;
  const loading = import('./browser/browser-fetcher.js').then(({ BrowserFetcher }) => {
    loaded = new BrowserFetcher({ definition, hooks, network, http }, strategy);
    return loaded;
  });
  return {
    get capacity() {
      return loaded?.capacity ?? 1;
    },
    fetch: async (request) => unlessLocalFault(await (await loading).fetch(request)),
    async close() {
      await (await loading).close();
      network.close();
    },
  };
}
