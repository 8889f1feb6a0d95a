import type { UrlTest } from '../url-test.js';

export interface DefinitionRoutes {
  /** By default the first start URL. */
  'POST /projects/:project/spiders/:spider/test': {
    body: { readonly url?: string; readonly callback?: string };
    reply: UrlTest;
  };
}
