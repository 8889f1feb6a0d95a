// A spider definition once it is validated: ScrapAI's format and a few keys of ours, with nulls left out.

import type { DestinationConfig } from './delivery.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type Processor =
  | { type: 'strip' }
  | { type: 'lowercase' }
  | { type: 'replace'; old: string; new: string }
  | { type: 'regex'; pattern: string; group?: number | string }
  | { type: 'cast'; to: 'int' | 'float' | 'str' | 'bool' }
  | { type: 'join'; separator?: string }
  | { type: 'default'; default: Json }
  | { type: 'parse_datetime'; format?: string; languages?: string[] };

export type FormFields = Record<string, string | number | boolean | (string | number | boolean)[]>;

/** The keys of an `ajax_nested_list`. */
interface AjaxKeys {
  ajax_url?: string;
  ajax_method?: string;
  ajax_data?: FormFields;
  ajax_per_page?: number;
  post_id_css?: string;
  post_id_regex?: string;
  response_type?: 'json_html' | 'json_array' | 'json_object';
  response_json_field?: string;
  nest_replies?: boolean;
  comment_id_field?: string;
  parent_id_field?: string;
  replies_field?: string;
}

export interface Directive extends AjaxKeys {
  css?: string;
  xpath?: string;
  json_path?: string;
  /** A computed value of the article, such as `markdown` or `top_image`. */
  from?: string;
  get_all?: boolean;
  to_text?: boolean;
  to_markdown?: boolean;
  type?: 'nested_list' | 'ajax_nested_list';
  selector?: string;
  extract?: Record<string, Directive>;
  processors?: Processor[];
}

export interface Iterate {
  selector: string;
  follow: { url: Directive; callback: string };
  url_context?: Record<string, { regex: string }>;
}

/** Where a JSON answer has its entries, and the addresses of further pages. */
export interface JsonSource {
  items?: string;
  follow?: string;
}

export interface Callback {
  json?: JsonSource;
  extract?: Record<string, Directive>;
  iterate?: Iterate;
}

interface LinkScope {
  deny?: string[];
  restrict_css?: string[];
  restrict_xpaths?: string[];
  tags?: string[];
  follow?: boolean;
  priority?: number;
}

export interface Rule extends LinkScope {
  allow?: string[];
  callback?: string;
}

export interface Section extends LinkScope {
  match?: string[];
  json?: JsonSource;
  extract?: 'auto' | Record<string, Directive | 'auto'>;
  schedule?: Definition['schedule'];
}

export type TemplateVariable =
  | { type: 'list'; values: (string | number)[] }
  | { type: 'range'; from: number; to: number; step?: number }
  | { type: 'date'; from: string; to: string; format?: string; step_days?: number };

export interface UrlTemplate {
  template: string;
  vars?: Record<string, TemplateVariable>;
  callback?: string;
  follow?: boolean;
  method?: string;
  formdata?: FormFields;
}

export interface PaginatedListing {
  url: string;
  link_selector: string;
  next_selector: string;
  wait_selector?: string;
  max_pages?: number;
  click_delay?: number;
}

/** Known settings hold their own type, however they were spelled. Unknown ones are kept as they came. */
export interface Settings {
  MAX_PAGES_PER_SECOND?: number;
  DOWNLOAD_DELAY?: number;
  CONCURRENT_REQUESTS?: number;
  CONCURRENT_REQUESTS_PER_DOMAIN?: number;
  RATE_LIMIT_BY?: 'site' | 'host';
  AUTOTHROTTLE_ENABLED?: boolean;
  ROBOTSTXT_OBEY?: boolean;
  MAX_CRAWL_DELAY?: number;
  DEPTH_LIMIT?: number;
  CLOSESPIDER_PAGECOUNT?: number;
  CLOSESPIDER_ITEMCOUNT?: number;
  DOWNLOAD_TIMEOUT?: number;
  DOWNLOAD_MAXSIZE?: number;
  RETRY_TIMES?: number;
  USER_AGENT?: string;
  DEFAULT_REQUEST_HEADERS?: Record<string, string>;
  COOKIES_ENABLED?: boolean;
  SESSION?: string;
  SESSION_EXPIRED_SIGNAL?: string;
  PDF_MODE?: 'links_only' | 'extract';
  VERIFY_TLS?: boolean;
  DEFAULT_ENCODING?: string;
  DELTAFETCH_ENABLED?: boolean;
  KEEP_JUNK?: boolean;
  ARCHIVE?: boolean;
  ARCHIVE_KEEP?: string;
  CLEAN_URLS?: boolean;
  USE_SITEMAP?: boolean;
  SITEMAP_SINCE?: string;
  GENERATED_URLS?: UrlTemplate[];
  PAGINATED_LISTINGS?: PaginatedListing[];
  CLOUDFLARE_ENABLED?: boolean;
  BROWSER_ENABLED?: boolean;
  CLOUDFLARE_STRATEGY?: 'hybrid' | 'browser_only';
  PLAYWRIGHT_WAIT_SELECTOR?: string;
  INFINITE_SCROLL?: boolean;
  MAX_SCROLLS?: number;
  SCROLL_DELAY?: number;
  CHROMIUM_PATH?: string;
  PROXY_TYPE?: string;
  ALLOW_PRIVATE_ADDRESSES?: boolean;
  FIELDS?: Record<string, Directive>;
  FIELD_EXTRACT?: Record<string, Directive>;
  CUSTOM_SELECTORS?: Record<string, string>;
  EXTRACTOR_ORDER?: string[];
  [unknownSetting: string]: unknown;
}

export interface SafetyChecks {
  maxLostRecordsPercentage?: number;
  maxFailedUrls?: number;
  minItems?: number;
  maxErrors?: number;
  requiredFields?: string[];
  finishReasons?: string[];
  /** Names of checks, or `field:NAME`. */
  ignore?: string[];
}

export interface Definition {
  name: string;
  description?: string;
  source_url?: string;
  preset?: 'articles';
  allowed_domains?: string[];
  start_urls?: string[];
  extraUrls?: string[];
  exclusionPatterns?: string[];
  /** The project's defaults turn it into CLOSESPIDER_PAGECOUNT. */
  maxUrls?: number;
  rules?: Rule[];
  sections?: Section[];
  callbacks?: Record<string, Callback>;
  settings?: Settings;
  /** An incremental spider reads again the items that are younger than this duration. */
  revisit?: string | number;
  active?: boolean;
  after?: string[];
  priority?: number;
  tags?: string[];
  command?: string;
  timeout?: string | number;
  stallTimeout?: string | number;
  maxMemory?: string | number;
  retries?: number;
  /** These two may hold `${NAME}`. */
  args?: Record<string, string>;
  env?: Record<string, string>;
  /** The fields that tell an item from the others, in place of its URL. */
  idFields?: string[];
  deliver?: DestinationConfig[];
  schedule?: string | { cron: string; timezone?: string };
  /** Flat once the project's defaults are merged in. */
  safetyChecks?: SafetyChecks & { beforeIndexPublishing?: SafetyChecks };
}

/** The callback that every spider has without defining it. */
export const ARTICLE_CALLBACK = 'parse_article';

/** The articles preset's: like ARTICLE_CALLBACK, for a page that turns out to be an article. */
export const PRESET_CALLBACK = 'parse_if_article';

/** That of a link which PDF_MODE takes. */
export const PDF_CALLBACK = 'parse_pdf_file';
