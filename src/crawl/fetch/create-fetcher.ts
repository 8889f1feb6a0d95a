import type { Definition } from '../../model/definition.js';
import { AddressGuard } from './address-guard.js';
import { isChallenge } from './challenge.js';
import { failure } from './failure.js';
import type { Fetcher, FetcherHooks } from './fetcher.js';
import { HttpClient } from './http-client.js';
import { Network } from './network.js';
import { chooseProxies } from './proxy-choice.js';

const NEEDS_BROWSER = 'the site answered with a browser challenge; set CLOUDFLARE_ENABLED to load it in Chromium';

export function createFetcher(definition: Definition, _hooks: FetcherHooks): Fetcher {
  const network = new Network(new AddressGuard(definition), chooseProxies(definition.settings, process.env));
  const http = new HttpClient(definition, network);
  return {
    capacity: Number.POSITIVE_INFINITY,
    async fetch(request) {
      const result = await http.fetch(request);
      return result.ok && isChallenge(result) ? failure('challenged', NEEDS_BROWSER) : result;
    },
    close: async () => network.close(),
  };
}
