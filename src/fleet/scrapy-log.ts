import type { Contact } from '../model/contact.js';
import type { CrawlFailure } from '../model/crawl-messages.js';
import type { LoggedCrawl } from '../model/logged-crawl.js';
import type { ScrapyStats } from '../model/warnings.js';
import { printable, withoutPasswords } from '../text/printable.js';
import { plainLines } from './scrapy/log-lines.js';
import { contactSoFar, finalContact } from './scrapy/logged-contact.js';
import { FAULT_SIGNS, LoggedFaults } from './scrapy/logged-faults.js';
import { errorsIn, numberIn, pagesIn, pagesWithoutStats } from './scrapy/read-stats.js';
import { StatsDump } from './scrapy/stats-dump.js';

const DUMPING = 'Dumping Scrapy stats:';
const MESSAGE = new RegExp(
  [
    /Crawled (?<pages>\d+) pages \(at [^)]{1,40}\), scraped (?<items>\d+) items/,
    /(?<crawled>Crawled \(\d{3}\) <)|(?<scraped>Scraped from <)/,
    /(?<started>Scrapy \d[\w.]{0,20} started \(bot: )/,
    /(?<opened>Spider opened|Enabled downloader middlewares:)/,
    /Spider closed \((?<reason>.{1,200})\)/,
    /(?<resumed>Resuming crawl \(\d+ requests scheduled)/,
    /Stored (?:jsonl|jsonlines|jl) feed \((?<stored>\d+) items\) in: (?<uri>[^"]+)/,
    /(?<death>No module named '?scrapy'?$|^Fatal Python error.*|^(?:Killed|Segmentation fault)\b)/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** Output is read line by line from the first of these. Every message is one, so where a pipe cut the text cannot matter. */
const SIGNS = new RegExp(`[Ss]crapy|Traceback \\(|${MESSAGE.source}|${FAULT_SIGNS.source}`);
/** A line of an item or of the settings. A site's text is never taken for a message. */
const PRINTED_VALUE = /^(?:[{[]'|\s+[{[(]*b?['"]|\w+\(\w+=)/;
const LONGEST_LINE = 2000;

/** Reads what Scrapy, and so ScrapAI, says of its crawl, in whatever format and at whatever level it logs. */
export class ScrapyLog {
  pages: number | null = null;
  items: number | null = null;
  /** Its LOGSTATS_INTERVAL, where it has one of its own. */
  secondsBetweenCounts = 0;
  readonly #dump = new StatsDump();
  readonly #faults = new LoggedFaults();
  #isWatching = false;
  #isScrapy = false;
  #isVerbose = false;
  #hasRestarted = false;
  #state: 'silent' | 'crawling' | 'closed' = 'silent';
  /** What the command's earlier crawls counted. */
  #before = { pages: 0, items: 0 };
  #finishReason: string | null = null;
  #hasJobdir = false;
  #jobdir: string | undefined;
  #resumed = false;
  #feed: LoggedCrawl['feed'];

  /** From then on, the command's later steps have no count to keep up. */
  get hasClosed(): boolean {
    return this.#state === 'closed';
  }

  get stats(): ScrapyStats | null {
    return this.#dump.stats;
  }

  /** Null when nothing in the output came from Scrapy. */
  get crawl(): LoggedCrawl | null {
    if (!this.#isScrapy) return null;
    const stats = this.stats ?? {};
    return {
      ...(this.stats ? pagesIn(stats, this.#faults) : { counts: null, pages: pagesWithoutStats(this.#faults) }),
      errors: errorsIn(stats, this.#faults),
      finishReason: this.#ending,
      isVerbose: this.#isVerbose,
      hasJobdir: this.#hasJobdir || this.#resumed || 'scheduler/enqueued/disk' in stats,
      jobdir: this.#jobdir,
      resumed: this.#resumed,
      filtered: numberIn(stats, 'dupefilter/filtered'),
      feed: this.#feed,
    };
  }

  /** Undefined while Scrapy has said nothing of its requests. */
  get contact(): Contact | undefined {
    const crawl = this.hasClosed ? this.crawl : null;
    const lost = this.#faults.unanswered;
    if (this.pages === null && lost.count === 0) return undefined;
    const soFar = contactSoFar(this.pages, lost);
    return crawl ? finalContact(crawl, soFar) : soFar;
  }

  /** Why Scrapy did not come to an end of its own. ScrapAI exits 0 whatever became of it. */
  get failure(): CrawlFailure | null {
    const { crash } = this.#faults;
    if (crash !== null && (!this.hasClosed || this.#hasRestarted)) {
      return { reason: 'exit', detail: `Scrapy died: ${printable(withoutPasswords(crash)).slice(0, 200)}` };
    }
    if (this.#isScrapy && this.#state === 'crawling') {
      return { reason: 'exit', detail: 'Scrapy started and never finished its crawl' };
    }
    if (this.#ending === 'shutdown') return { reason: 'signal', detail: 'a signal from elsewhere shut Scrapy down' };
    return this.#ending === 'memusage_exceeded'
      ? { reason: 'memory', detail: 'Scrapy passed its own MEMUSAGE_LIMIT_MB' }
      : null;
  }

  get #ending(): string | null {
    const reason = this.stats?.finish_reason;
    return typeof reason === 'string' ? reason : this.#finishReason;
  }

  /** Takes whole lines. */
  read(text: string): void {
    this.#isWatching ||= SIGNS.test(text);
    if (this.#isWatching) for (const line of plainLines(text)) if (line !== '') this.#readLine(line);
  }

  #readLine(whole: string): void {
    const line = whole.slice(0, LONGEST_LINE);
    if (this.#dump.isOpen) this.#readStats(whole);
    else if (this.#faults.readTraceback(line)) return;
    else if (PRINTED_VALUE.test(line)) this.#readSettings(line);
    else if (line.includes(DUMPING)) {
      this.#dump.open();
      this.#readStats(whole.slice(whole.indexOf(DUMPING)));
    } else if (this.#faults.read(line) || line.includes('[scrapy.')) {
      this.#isScrapy = true;
      this.#readMessage(line);
    } else this.#readMessage(line);
  }

  #readSettings(line: string): void {
    if (this.#state === 'crawling') return;
    this.#hasJobdir ||= /'JOBDIR': (?!None|'')/.test(line);
    const jobdir = /'JOBDIR': '([^'\\]{1,200})'[,}]/.exec(line)?.[1];
    if (jobdir) this.#jobdir = printable(jobdir);
    this.secondsBetweenCounts = Number(/'LOGSTATS_INTERVAL': '?([\d.]+)/.exec(line)?.[1] ?? this.secondsBetweenCounts);
  }

  #readStats(line: string): void {
    this.#dump.read(line);
    if (this.#dump.isOpen) return;
    const { stats } = this;
    if (stats) ({ pages: this.pages, items: this.items } = pagesIn(stats, this.#faults).counts);
    this.#close();
  }

  #readMessage(line: string): void {
    const { pages, items, crawled, scraped, started, opened, reason, resumed, stored, uri, death } =
      MESSAGE.exec(line)?.groups ?? {};
    if (pages) {
      this.pages = Math.max(this.pages ?? 0, this.#before.pages + Number(pages));
      this.items = Math.max(this.items ?? 0, this.#before.items + Number(items));
    } else if (crawled) this.pages = (this.pages ?? 0) + 1;
    else if (scraped) this.items = (this.items ?? 0) + 1;
    else if (resumed) this.#resumed = true;
    else if (uri && Number(stored) >= (this.#feed?.items ?? 0)) this.#feed = { uri: uri.trim(), items: Number(stored) };
    else if (death && (this.#isScrapy || death.includes('scrapy'))) this.#faults.crash = death;
    else if (reason) {
      if ((this.#finishReason ?? 'finished') === 'finished') this.#finishReason = reason;
      this.#close();
    }
    // Scrapy greets before a spider's own LOG_LEVEL or LOG_FILE applies, so the greeting promises no last word.
    if (started) [this.#isScrapy, this.#hasRestarted] = [true, this.hasClosed];
    if (opened || (pages && !this.hasClosed)) [this.#state, this.#isVerbose] = ['crawling', true];
  }

  #close(): void {
    [this.#state, this.#isScrapy, this.#isVerbose, this.#faults.crash] = ['closed', true, true, null];
    this.#hasRestarted = false;
    this.#before = { pages: this.pages ?? 0, items: this.items ?? 0 };
  }
}
