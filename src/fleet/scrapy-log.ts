import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlerResult } from './policy/judge.js';

const SIGNS = /Crawled |Scraped from <|Scrapy |Spider closed/;
const PROGRESS = /Crawled (\d+) pages \(at [^)]{1,40}\), scraped (\d+) items/;
const STARTED = /Scrapy \d[\w.]{0,20} started \(bot: /;
const CLOSED = /Spider closed \((\w{1,60})\)/;
const STAT = /'([^']{1,200})': (\d{1,15}|'\w{1,60}')/g;
const MOST_STAT_LINES = 2000;
const REFUSALS = [401, 403, 429];

/** Reads page counts and final statistics from the output of Scrapy, and so of ScrapAI. Other output is ignored. */
export class ScrapyLog {
  pages: number | null = null;
  items: number | null = null;
  #unclosedCrawls = 0;
  #finishReason: string | null = null;
  #statLinesLeft = 0;
  #stats: Map<string, number> | null = null;

  /** Takes whole lines. */
  read(text: string): void {
    if (this.#statLinesLeft === 0 && !SIGNS.test(text)) return;
    for (const line of text.split('\n')) this.#readLine(line);
  }

  /** Null when the log does not say how the crawl went. */
  result(incremental: boolean): CrawlerResult | null {
    const failure = this.#failure();
    if (failure) return { counts: null, failure };
    if (!this.#stats) return null;
    return { counts: countsOf(this.#stats, incremental), failure: null, commonestError: commonestError(this.#stats) };
  }

  #readLine(line: string): void {
    if (line.includes('Dumping Scrapy stats:')) {
      // A command may run several crawls; their statistics add up.
      this.#stats ??= new Map();
      this.#statLinesLeft = MOST_STAT_LINES;
      this.#unclosedCrawls = 0;
    }
    if (this.#stats && this.#statLinesLeft > 0) {
      this.#readStats(line, this.#stats);
      return;
    }
    const progress = PROGRESS.exec(line);
    if (progress) {
      this.pages = Math.max(this.pages ?? 0, Number(progress[1]));
      this.items = Math.max(this.items ?? 0, Number(progress[2]));
    } else if (line.includes('DEBUG: Crawled (')) {
      this.pages = (this.pages ?? 0) + 1;
    } else if (line.includes('DEBUG: Scraped from <')) {
      this.items = (this.items ?? 0) + 1;
    } else if (STARTED.test(line)) {
      this.#unclosedCrawls += 1;
    } else if (CLOSED.test(line)) {
      this.#unclosedCrawls = 0;
      this.#finishReason = CLOSED.exec(line)?.[1] ?? null;
    }
  }

  #readStats(line: string, stats: Map<string, number>): void {
    for (const [, key = '', value = ''] of line.matchAll(STAT)) {
      if (key === 'finish_reason') this.#finishReason = value.slice(1, -1);
      else if (stats.size < MOST_STAT_LINES && /^\d/.test(value)) stats.set(key, (stats.get(key) ?? 0) + Number(value));
    }
    this.#statLinesLeft = line.trimEnd().endsWith('}') ? 0 : this.#statLinesLeft - 1;
    if (this.#statLinesLeft === 0) ({ pages: this.pages, items: this.items } = countsOf(stats, false));
  }

  #failure(): CrawlerResult['failure'] {
    // ScrapAI exits 0 whatever became of Scrapy.
    if (this.#unclosedCrawls > 0) return { reason: 'exit', detail: 'Scrapy started and never finished its crawl' };
    switch (this.#finishReason) {
      case 'memusage_exceeded':
        return { reason: 'memory', detail: 'Scrapy passed its own MEMUSAGE_LIMIT_MB' };
      case 'shutdown':
        return { reason: 'signal', detail: 'a signal from elsewhere shut Scrapy down' };
      case 'closespider_errorcount':
        return { reason: 'exit', detail: 'Scrapy gave up at its CLOSESPIDER_ERRORCOUNT' };
      default:
        return null;
    }
  }
}

/** Scrapy counts the answers for robots.txt among the rest, so they are taken out. */
function countsOf(stats: ReadonlyMap<string, number>, incremental: boolean): CrawlCounts {
  const stat = (key: string): number => stats.get(key) ?? 0;
  const answered = (isWanted: (status: number) => boolean): number => {
    let count = 0;
    for (const [key, value] of stats) {
      const [, source, status] = /^(downloader|robotstxt)\/response_status_count\/(\d+)$/.exec(key) ?? [];
      if (source && isWanted(Number(status))) count += source === 'downloader' ? value : -value;
    }
    return Math.max(0, count);
  };
  const received = stats.get('response_received_count') ?? stat('downloader/response_count');
  const pages = Math.max(0, received - stat('robotstxt/response_count'));
  const hasStatuses = [...stats.keys()].some((key) => key.startsWith('downloader/response_status_count/'));
  const succeeded = hasStatuses ? answered((status) => status < 300 || status === 304) : pages;
  const ignored = stat('downloader/exception_type_count/scrapy.exceptions.IgnoreRequest');
  const errors = stat('downloader/exception_count') - ignored + answered((s) => s >= 400 && !REFUSALS.includes(s));
  const throttledRetries =
    stat('retry/reason_count/429 Unknown Status') + stat('retry/reason_count/429 Too Many Requests');
  const refusals = answered((status) => REFUSALS.includes(status)) - throttledRetries;
  return {
    pages,
    items: stat('item_scraped_count'),
    succeeded,
    refused: Math.max(0, refusals) + (succeeded === 0 ? stat('robotstxt/forbidden') : 0),
    failed: Math.max(Math.min(errors, stat('retry/max_reached')), errors - stat('retry/count') + throttledRetries, 0),
    incremental: incremental || [...stats.keys()].some((key) => key.startsWith('deltafetch/')),
  };
}

function commonestError(stats: ReadonlyMap<string, number>): string | undefined {
  let commonest: { name: string; count: number } | undefined;
  for (const [key, count] of stats) {
    const exception = /^(?:downloader\/exception_type_count|spider_exceptions)\/(?:.*\.)?([A-Z]\w+)$/.exec(key)?.[1];
    const status = /^downloader\/response_status_count\/([45]\d\d)$/.exec(key)?.[1];
    const forRobots = stats.get(`robotstxt/response_status_count/${status}`) ?? 0;
    const name = key === 'robotstxt/forbidden' ? 'forbidden by robots.txt' : status ? `HTTP ${status}` : exception;
    if (name && name !== 'IgnoreRequest' && count - forRobots > (commonest?.count ?? 0)) {
      commonest = { name, count: count - forRobots };
    }
  }
  return commonest?.name;
}
