import type { RecordSettings } from '../../dataset/record/records.js';
import type { Definition, Settings } from '../../model/definition.js';
import type { ListOrder } from '../../model/page-lists.js';
import type { ProjectConfig } from '../../model/project.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';

export interface ListJob {
  readonly project: string;
  /** Its name is the job's. */
  readonly definition: Definition;
  readonly order: Omit<ListOrder, 'file'>;
  /** For a spider's pages. */
  readonly record?: RecordSettings | undefined;
  /** Where the URLs that failed are to be written. */
  readonly failedFile?: string | undefined;
}

export interface Pace {
  /** Requests in flight, over all hosts. */
  readonly concurrent?: number | undefined;
  /** Between requests to one host. */
  readonly delaySeconds?: number | undefined;
  readonly timeoutSeconds?: number | undefined;
}

const DEFAULT_CONCURRENCY = 10;
/** A list is fetched whole, whatever would end or narrow a spider's crawl. */
const WHOLE_LIST: Settings = { CLOSESPIDER_PAGECOUNT: 0, CLOSESPIDER_ITEMCOUNT: 0, DELTAFETCH_ENABLED: false };
const PLAIN_HTTP: Settings = { CLOUDFLARE_ENABLED: false, BROWSER_ENABLED: false };

function settingsOf({ concurrent, delaySeconds, timeoutSeconds }: Pace): Settings {
  return {
    ...WHOLE_LIST,
    ...(concurrent !== undefined && { CONCURRENT_REQUESTS: concurrent, CONCURRENT_REQUESTS_PER_DOMAIN: concurrent }),
    ...(delaySeconds !== undefined && { DOWNLOAD_DELAY: delaySeconds }),
    ...(timeoutSeconds !== undefined && { DOWNLOAD_TIMEOUT: timeoutSeconds }),
  };
}

/** For listed pages: the flags, over the project's settings. */
export function listDefinition(name: string, config: ProjectConfig, pace: Pace, more: Settings = {}): Definition {
  const defaults = { settings: { CONCURRENT_REQUESTS: DEFAULT_CONCURRENCY, ...config.settings } };
  return withProjectDefaults({ name, settings: { ...settingsOf(pace), ...PLAIN_HTTP, ...more } }, defaults);
}

/** For a spider's pages: the flags, over its own definition. */
export function spiderListDefinition(name: string, spider: Definition, pace: Pace): Definition {
  return withProjectDefaults({ ...spider, name, settings: settingsOf(pace) }, { settings: spider.settings ?? {} });
}
