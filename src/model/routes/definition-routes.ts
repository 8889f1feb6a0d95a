import type { DefinitionText, TextCheck } from '../definition-text.js';
import type { AddedSpider, OfferedSite, SitePreviewReply } from '../site-preview.js';
import type { ArchiveTest, UrlTest } from '../url-test.js';

/** Tested in place of the spider's file. */
type UnsavedText = { readonly text?: string };

/** A route that changes nothing ends in /test, and so leaves the server's shared answers alone. */
export interface DefinitionRoutes {
  /** By default the first start URL. */
  'POST /projects/:project/spiders/:spider/test': {
    body: UnsavedText & { readonly url?: string; readonly callback?: string; readonly archive?: boolean };
    reply: UrlTest;
  };
  'POST /projects/:project/spiders/:spider/archive/test': {
    body: UnsavedText & { readonly limit?: number };
    reply: ArchiveTest;
  };
  'GET /projects/:project/spiders/:spider/definition': { reply: DefinitionText };
  'POST /projects/:project/spiders/:spider/definition': {
    body: { readonly text: string; readonly version: string };
    reply: DefinitionText;
  };
  'POST /projects/:project/spiders/:spider/definition/test': { body: { readonly text: string }; reply: TextCheck };
  'POST /projects/:project/sites': { body: OfferedSite; reply: AddedSpider };
  'POST /projects/:project/sites/test': { body: OfferedSite; reply: SitePreviewReply };
}
