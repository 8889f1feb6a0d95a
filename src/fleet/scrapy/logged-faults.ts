import type { Sighting } from '../../model/crawl-profile.js';
import { isNetworkFault } from '../../text/network-faults.js';
import { withoutPasswords } from '../../text/printable.js';

export type PageLoss = 'refused' | 'missing' | 'failed';
type Fault = PageLoss | 'callbacks' | 'pipelines' | 'unwritten' | 'start' | 'feed' | 'closing' | 'dropped' | 'other';

/** The first that matches applies. Levels and logger names are not asked for, since a LOG_FORMAT may leave them out. */
const MESSAGES: readonly (readonly [Fault, RegExp])[] = [
  ['callbacks', /Spider error processing </],
  ['pipelines', /Error processing (?:\{|\w+\(|<[\w.]+ object)/],
  ['unwritten', /Error caught on signal handler: <bound method \w*FeedExporter\.item_scraped/],
  ['feed', /Error caught on signal handler: <bound method \w*FeedExporter\.|coro=<\w*FeedExporter\./],
  ['feed', /Error storing \w+ feed|Unknown feed (?:format|storage scheme):|Disabled feed storage scheme:/],
  ['start', /Error while (?:obtaining start requests|reading start items|processing requests from start)/],
  ['closing', /Scraper close failure/],
  ['dropped', /(?:^|\W )Dropped: |"Dropped: /],
  ['failed', /Gave up retrying <|Error downloading <|Ignoring response <[45]/],
];
export const FAULT_SIGNS: RegExp = new RegExp(MESSAGES.map(([, { source }]) => source).join('|'));
const LEVEL = /\b(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\b/;
const EXCEPTION = /^(?:\w+\.)*([A-Z]\w*(?:: .*)?)$/;
/** Only an exception that ends the whole program passes through these. */
const OUTERMOST_FRAME = /scrapy[/\\](?:cmdline|crawler)\.py", line/;
const DUPLICATE = /duplicat|\bdupe|already|\bseen\b|exists|unchanged/i;
const MOST_CAUSES = 50;
const MOST_RECENT_URLS = 200;
const LONGEST_CAUSE = 200;

export function lossOfStatus(status: number): PageLoss {
  if (status === 401 || status === 403 || status === 429) return 'refused';
  return status === 404 || status === 410 ? 'missing' : 'failed';
}

interface Entry {
  readonly fault: Fault | null;
  readonly url?: string | undefined;
  readonly what?: string | undefined;
}

/** Counts the errors that Scrapy logs one by one, each kind with its commonest cause and an example. */
export class LoggedFaults {
  /** The exception that Scrapy itself ended on. */
  crash: string | null = null;
  /** Items that a pipeline dropped because it has them already. */
  duplicates = 0;
  /** Whether errors are marked as such, so that those of the spider's own can be counted. */
  showsLevels = false;
  /** The requests that were given up on a fault of the network, with the latest as the example. */
  unanswered: Sighting = { count: 0 };
  readonly #causes = new Map<Fault, Map<string, Sighting>>();
  /** One lost request is logged by up to three parts of Scrapy. */
  readonly #recentUrls = new Set<string>();
  /** Waits for the last line of its traceback. */
  #pending: Entry | null = null;
  #traceback: 'none' | 'inner' | 'outermost' = 'none';

  /** Whether the line was part of a traceback. */
  readTraceback(line: string): boolean {
    if (line.endsWith('Traceback (most recent call last):')) this.#traceback = 'inner';
    else if (this.#traceback === 'none') return false;
    else if (OUTERMOST_FRAME.test(line)) this.#traceback = 'outermost';
    else if (!/^(?:\s|---|$)|\| {2}/.test(line)) {
      const what = EXCEPTION.exec(line.replace(/^\S+ +\| /, ''))?.[1];
      const isHandled = this.#pending !== null && this.#pending.fault !== 'other';
      if (this.#traceback === 'outermost' && !isHandled) this.crash = what ?? line;
      this.#traceback = 'none';
      this.#settle(what);
      return what !== undefined;
    }
    return true;
  }

  /** Whether the line was one of Scrapy's own messages about a fault. */
  read(line: string): boolean {
    const level = LEVEL.exec(line);
    const isError = level?.[0] === 'ERROR' || level?.[0] === 'CRITICAL';
    const known = FAULT_SIGNS.test(line) ? MESSAGES.find(([, pattern]) => pattern.test(line)) : undefined;
    if (!known && !level) return false;
    this.#settle();
    this.showsLevels ||= isError;
    if (!known && !isError) return false;
    const message = line.slice(known ? line.search(known[1]) : (level?.index ?? 0) + (level?.[0].length ?? 0));
    const url = /\bhttps?:\/\/[^\s>'"]+/.exec(message)?.[0];
    const fault = known?.[0] ?? 'other';
    const what = message.replace(/^\W*(?:Dropped: )?/, '');
    if (fault === 'failed') this.#pending = this.#lostRequest(message, url);
    else if (fault === 'dropped' && DUPLICATE.test(what)) this.duplicates += 1;
    else this.#pending = { fault, url, what: fault === 'callbacks' || fault === 'pipelines' ? undefined : what };
    return known !== undefined && fault !== 'dropped' && fault !== 'pipelines';
  }

  sighting(fault: Fault): Sighting {
    this.#settle();
    const causes = [...(this.#causes.get(fault)?.values() ?? [])].sort((one, other) => other.count - one.count);
    return { ...causes[0], count: causes.reduce((total, { count }) => total + count, 0) };
  }

  #lostRequest(message: string, url = ''): Entry {
    if (url.endsWith('/robots.txt') || this.#recentUrls.has(url)) return { fault: null };
    this.#recentUrls.add(url);
    if (this.#recentUrls.size > MOST_RECENT_URLS) this.#recentUrls.delete(this.#recentUrls.values().next().value ?? '');
    const status = /(?:response <|times\): )(\d{3}) /.exec(message)?.[1];
    if (status) return { fault: lossOfStatus(Number(status)), url, what: `HTTP ${status}` };
    return { fault: 'failed', url, what: /(?:times\)|>): (.*)/.exec(message)?.[1] };
  }

  #settle(exception?: string): void {
    const { fault, url, what: said } = this.#pending ?? {};
    this.#pending = null;
    if (!fault) return;
    const [what, at] = [exception ?? said, url].map((text) => text && withoutPasswords(text).slice(0, LONGEST_CAUSE));
    if (fault === 'failed' && isNetworkFault(what ?? '')) {
      this.unanswered = { count: this.unanswered.count + 1, url: at, what };
    }
    const causes = this.#causes.get(fault) ?? new Map<string, Sighting>();
    const name = /^[^:<'"]{0,30}/.exec(what ?? '')?.[0] ?? '';
    const key = causes.has(name) || causes.size < MOST_CAUSES ? name : '';
    const first = causes.get(key) ?? { count: 0, url: at, what };
    this.#causes.set(fault, causes.set(key, { ...first, count: first.count + 1 }));
  }
}
