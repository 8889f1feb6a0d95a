import { canonicalUrl } from '../../extract/canonical-url.js';
import type { PageReader } from '../../extract/page-reader.js';
import type { PaginatedListing } from '../../model/definition.js';
import type { ProbeOrder, UrlVerdict } from '../../model/url-test.js';
import { markOf } from '../../text/url-marks.js';
import { addressOf, templateRequests, templateVisit } from '../sources/template-urls.js';

const MOST_FORMS_SOUGHT = 20_000;

/** A request that its address alone does not describe. */
export interface WrittenRequest {
  readonly verdict: UrlVerdict;
  readonly listing?: PaginatedListing;
  readonly form?: string | undefined;
  /** The form's, or an empty text. */
  readonly mark: string;
}

/** The listing at a URL, or the form that is sent there: the one whose mark was typed, or else the first. */
export function writtenRequest({ definition, url, fragment }: ProbeOrder, reader: PageReader): WrittenRequest | null {
  const { PAGINATED_LISTINGS: listings = [], GENERATED_URLS: templates = [] } = definition.settings ?? {};
  const [asked, typedMark] = [canonicalUrl(url), markOf(fragment ?? '')];
  for (const [index, listing] of listings.entries()) {
    if (canonicalUrl(listing.url) !== asked || ![`#listing=${index + 1}`, ''].includes(typedMark)) continue;
    const rule = `PAGINATED_LISTINGS[${index}]`;
    return { verdict: { wanted: true, rule, callback: null, follow: true, reason: null }, listing, mark: '' };
  }
  for (const [index, template] of templates.entries()) {
    if (template.method?.toUpperCase() !== 'POST') continue;
    const requests = templateRequests(template);
    for (let at = 0; at < Math.min(requests.length, MOST_FORMS_SOUGHT); at += 1) {
      const request = requests.at(at);
      const mark = canonicalUrl(request.url) === asked ? markOf(addressOf(request)) : null;
      if (!mark?.startsWith(typedMark)) continue;
      const visit = templateVisit(template, url, reader);
      return {
        verdict: { wanted: true, rule: `GENERATED_URLS[${index}]`, ...visit, reason: null },
        form: request.form,
        mark,
      };
    }
  }
  return null;
}
