import type { Settings } from '../model/definition.js';
import { nearestName } from '../text/names.js';
import { wordPath } from './problem.js';
import { SETTING_NAMES } from './schema/settings.js';

/** Scrapy's and ScrapAI's settings that tune their own machinery. */
const QUIET_FAMILIES =
  /^(?:CF|CURL_CFFI|LOG|LOGSTATS|HTTPCACHE|MEMUSAGE|MEMDEBUG|TELNETCONSOLE|DNS|DNSCACHE|REACTOR|TWISTED|SCHEDULER|STATS|FEED|DUPEFILTER|REQUEST_FINGERPRINTER)_/;
const QUIET_NAMES = new Set([
  'AUTOTHROTTLE_DEBUG',
  'AUTOTHROTTLE_MAX_DELAY',
  'AUTOTHROTTLE_START_DELAY',
  'AUTOTHROTTLE_TARGET_CONCURRENCY',
  'BOT_NAME',
  'CLOUDFLARE_COOKIE_REFRESH_THRESHOLD',
  'CLOUDFLARE_HEADLESS',
  'COMPRESSION_ENABLED',
  'CONCURRENT_ITEMS',
  'CONCURRENT_REQUESTS_PER_IP',
  'COOKIES_DEBUG',
  'DELTAFETCH_DIR',
  'DEPTH_PRIORITY',
  'DEPTH_STATS_VERBOSE',
  'DOWNLOAD_WARNSIZE',
  'JOBDIR',
  'RANDOMIZE_DOWNLOAD_DELAY',
  'RETRY_HTTP_CODES',
  'RETRY_PRIORITY_ADJUST',
]);

export function unknownSettingWarnings(settings: Settings = {}): string[] {
  return Object.keys(settings)
    .filter((name) => !SETTING_NAMES.includes(name) && !QUIET_NAMES.has(name) && !QUIET_FAMILIES.test(name))
    .map((name) => {
      const nearest = nearestName(name.slice(0, 80), SETTING_NAMES);
      return `unknown setting ${wordPath([name])} has no effect${nearest ? `; did you mean ${nearest}?` : ''}`;
    });
}
