import type { Definition, Settings } from '../../model/definition.js';
import { AddressGuard } from './address-guard.js';
import { isChallenge } from './challenge.js';
import { failure, unlessLocalFault } from './failure.js';
import type { Fetcher, FetcherHooks, FetchFailure, FetchResponse } from './fetcher.js';
import { HttpClient } from './http-client.js';
import { Network } from './network.js';
import { unlessPartial } from './partial-answer.js';
import { chooseProxies } from './proxy-choice.js';
import { tlsOptionsOf, withTlsRemedy } from './tls-options.js';

const NEEDS_BROWSER = 'the site answered with a browser challenge; set CLOUDFLARE_ENABLED to load it in Chromium';

function strategyOf(settings: Settings = {}): 'http' | 'hybrid' | 'browser_only' {
  if (!settings.CLOUDFLARE_ENABLED && !settings.BROWSER_ENABLED) return 'http';
  return settings.CLOUDFLARE_STRATEGY ?? (settings.CLOUDFLARE_ENABLED ? 'hybrid' : 'browser_only');
}

/** What holds for an answer whether it came over plain HTTP or from the browser. */
function checked(answer: FetchResponse | FetchFailure, { settings }: Definition): FetchResponse | FetchFailure {
  return answer.ok ? unlessPartial(answer, settings) : withTlsRemedy(unlessLocalFault(answer), settings);
}

function plainFetcher(definition: Definition, http: HttpClient, network: Network): Fetcher {
  return {
    capacity: Number.POSITIVE_INFINITY,
    async fetch(request) {
      const result = checked(await http.fetch(request), definition);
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
  const network = new Network(
    guard,
    chooseProxies(definition.settings, process.env),
    tlsOptionsOf(definition.settings),
  );
  const http = new HttpClient(definition, network, hooks.cookies);
  const strategy = strategyOf(definition.settings);
  const plain = plainFetcher(definition, http, network);
  if (strategy === 'http' && !definition.settings?.PAGINATED_LISTINGS?.length) return plain;

  // The browser's code loads only for the spiders that use it.
  let loaded: Fetcher | undefined;
  const loading = import('./browser/browser-fetcher.js').then(({ BrowserFetcher }) => {
    loaded = new BrowserFetcher({ definition, hooks, network, http }, strategy === 'http' ? 'hybrid' : strategy);
    return loaded;
  });
  return {
    get capacity() {
      return strategy === 'http' ? plain.capacity : (loaded?.capacity ?? 1);
    },
    async fetch(request) {
      if (strategy === 'http' && !request.listing) return plain.fetch(request);
      return checked(await (await loading).fetch(request), definition);
    },
    async close() {
      await (await loading).close();
      network.close();
    },
  };
}
