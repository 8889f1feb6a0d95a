import * as z from 'zod';
import { UserError } from '../../errors/user-error.js';
import type { Settings } from '../../model/definition.js';
import { DAY_MS } from '../../model/units.js';
import { parseRetention } from '../../text/duration.js';
import { encodingNamed } from '../../text/encoding-name.js';
import { quoted } from '../problem.js';
import { fields } from './extraction.js';
import { paginatedListing } from './listings.js';
import { urlTemplate } from './url-templates.js';
import {
  amount,
  anyText,
  count,
  css,
  flag,
  isCalendarDate,
  listOf,
  named,
  oneOf,
  passes,
  positiveCount,
  text,
  withoutAbsent,
} from './values.js';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

// The message leaves the value out, since it may be a credential.
const headerValue = anyText.refine(
  (value) => !/[^\P{Cc}\t]/u.test(value),
  'holds a line break or another control character; remove it',
);

const headers = named(headerValue).superRefine((given, context) => {
  for (const name of Object.keys(given).filter((key) => !HEADER_NAME.test(key))) {
    context.addIssue({ code: 'custom', path: [name], message: 'is not a header name; remove spaces and colons' });
  }
});

const since = text.refine(
  (typed) => /^\d+[ymd]$/.test(typed) || (isCalendarDate(typed.slice(0, 10)) && !Number.isNaN(Date.parse(typed))),
  { error: ({ input }) => `${quoted(input)} is no age or date; write it like 2y, 6m, 30d or 2025-01-31` },
);

const encoding = text.refine((typed) => encodingNamed(typed) !== null, {
  error: ({ input }) => `${quoted(input)} is no character set; write it like windows-1252 or shift_jis`,
});

/** A bare 30 would be seconds and 6m minutes, and either would empty the archive. */
const retention = text.superRefine(
  passes((typed) => {
    const isLongEnough = /[dwh]|forever/i.test(typed) && parseRetention(typed, 'the time') * 1000 >= DAY_MS;
    if (!isLongEnough) throw new UserError(`${quoted(typed)} is not a day or more; write it like 30d, 12w or forever`);
  }),
);

const known = {
  MAX_PAGES_PER_SECOND: amount.describe('Per site; 0 is no limit'),
  DOWNLOAD_DELAY: amount.describe('Seconds between requests to a site; 0 is no limit'),
  CONCURRENT_REQUESTS: positiveCount.describe('Requests in flight'),
  CONCURRENT_REQUESTS_PER_DOMAIN: positiveCount.describe('Requests in flight to one host'),
  RATE_LIMIT_BY: oneOf('site', 'host').describe('site makes the subdomains on one server share the rate'),
  AUTOTHROTTLE_ENABLED: flag.describe('Slow down when a host slows or errs'),
  ROBOTSTXT_OBEY: flag.describe('Obey robots.txt'),
  MAX_CRAWL_DELAY: amount.describe('Cap on Crawl-delay, in seconds'),
  DEPTH_LIMIT: count.describe('Links to follow from a start URL; 0 is no limit'),
  CLOSESPIDER_PAGECOUNT: count.describe('Stop after this many pages'),
  CLOSESPIDER_ITEMCOUNT: count.describe('Stop after this many items'),
  DOWNLOAD_TIMEOUT: amount.describe('Seconds for one response'),
  DOWNLOAD_MAXSIZE: count.describe('Bytes in one response'),
  RETRY_TIMES: count.describe('Further tries for a page'),
  USER_AGENT: headerValue.describe("The crawler's own name by default"),
  DEFAULT_REQUEST_HEADERS: headers.describe('Sent with requests'),
  COOKIES_ENABLED: flag.describe('Keep cookies'),
  SESSION: text.describe('The name of a login that crawlctl session has saved'),
  SESSION_EXPIRED_SIGNAL: text.describe('Text that the site shows only once that login has expired'),
  PDF_MODE: oneOf('links_only', 'extract').describe('An item for each linked PDF, without or with its text'),
  VERIFY_TLS: flag.describe("Check each site's certificate"),
  DEFAULT_ENCODING: encoding.describe('The character set of pages that declare none'),
  DELTAFETCH_ENABLED: flag.describe('Skip pages that already gave an item'),
  KEEP_JUNK: flag.describe('Take items even from pages that look like walls or error pages'),
  ARCHIVE: flag.describe('Keep the responses as WARC, for crawlctl replay'),
  ARCHIVE_KEEP: retention.describe('How long the archive is kept: 90d by default, or forever'),
  CLEAN_URLS: flag.describe('Drop tracking parameters and session ids, and copies of a page; true by default'),
  USE_SITEMAP: flag.describe('The start URLs are sitemaps'),
  SITEMAP_SINCE: since.describe('Skip older sitemap entries: 2y, 6m, 30d or a date'),
  GENERATED_URLS: listOf(urlTemplate).describe('Start URLs made from templates'),
  PAGINATED_LISTINGS: listOf(paginatedListing).describe('Listings that Chromium clicks through, for links to articles'),
  CLOUDFLARE_ENABLED: flag.describe('Load a page in Chromium first, then go on with its cookies'),
  BROWSER_ENABLED: flag.describe('Render every page in Chromium'),
  CLOUDFLARE_STRATEGY: oneOf('hybrid', 'browser_only').describe(
    'hybrid goes on without the browser once it has cookies',
  ),
  PLAYWRIGHT_WAIT_SELECTOR: text.describe('In the browser, wait for this element'),
  INFINITE_SCROLL: flag.describe('In the browser, scroll until the page stops growing'),
  MAX_SCROLLS: count.describe('5 by default'),
  SCROLL_DELAY: amount.describe('Seconds between scrolls'),
  CHROMIUM_PATH: text.describe('The browser to start; found on PATH by default'),
  PROXY_TYPE: text.describe('none, or a NAME whose address is in NAME_PROXY_URL or NAME_PROXY_HOST'),
  ALLOW_PRIVATE_ADDRESSES: flag.describe('Let links lead to loopback and private addresses'),
  FIELDS: fields.describe("Fields that add to or override an article's"),
  FIELD_EXTRACT: fields.describe('The older name of FIELDS'),
  CUSTOM_SELECTORS: named(css).describe('A CSS selector for the text of each field'),
  EXTRACTOR_ORDER: listOf(oneOf('custom', 'trafilatura', 'newspaper', 'playwright')).describe(
    '["custom"] gives only the selected fields of an article',
  ),
};

export const SETTING_NAMES: readonly string[] = Object.keys(known);

export const settings: z.ZodType<Settings> = z.preprocess(
  (value) => withoutAbsent(value, known),
  z.looseObject(known).partial(),
);
