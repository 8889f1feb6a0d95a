import { setTimeout as sleep } from 'node:timers/promises';
import type { Definition } from '../../model/definition.js';
import { DAY_MS } from '../../model/units.js';
import { describeStatus } from '../describe-status.js';
import type { FetchFailure, FetchResponse, PageSource } from '../fetch/fetcher.js';
import { robotsTokenOf } from '../fetch/user-agent.js';
import { locationOf } from '../frontier/redirects.js';
import { longClosure, type Outage } from './outage.js';
import { backOffMs, isTransientFault } from './retry.js';
import { NO_RULES, parseRobots, type RobotsRules, sitemapsIn } from './robots-rules.js';
import { RobotsStore } from './robots-store.js';
import type { Scheduler } from './scheduler.js';

// The figures of RFC 9309.
const MAX_BYTES = 512 * 1024;
const MAX_REDIRECTS = 5;
const RULES_LIFE_MS = DAY_MS;

const OUTAGE_LIFE_MS = 60_000;
const REMEMBERED_ORIGINS = 500;

type Pacer = Pick<Scheduler, 'turn' | 'setCrawlDelay'>;

interface Entry {
  /** Null once the rules are in the store. */
  readonly outage: Promise<Outage | null>;
  expiresAt: number;
  sitemaps?: readonly string[];
}

/** Fetches and remembers each origin's robots.txt. */
export class RobotsGate {
  readonly #definition: Definition;
  readonly #fetcher: PageSource;
  readonly #scheduler: Pacer;
  readonly #signal: AbortSignal;
  readonly #entries = new Map<string, Entry>();
  readonly #store = new RobotsStore();

  constructor(definition: Definition, fetcher: PageSource, scheduler: Pacer, signal: AbortSignal) {
    this.#definition = definition;
    this.#fetcher = fetcher;
    this.#scheduler = scheduler;
    this.#signal = signal;
  }

  async rulesFor(origin: string): Promise<RobotsRules | Outage> {
    if (this.#definition.settings?.ROBOTSTXT_OBEY === false) return NO_RULES;
    const known = this.#entries.get(origin);
    const entry = known && known.expiresAt > Date.now() ? known : this.#begin(origin);
    // The origin that has gone unused the longest comes first.
    this.#entries.delete(origin);
    this.#entries.set(origin, entry);
    return (await entry.outage) ?? this.#store.get(origin) ?? this.rulesFor(origin);
  }

  /** Those that an origin's robots.txt names, for a spider with the preset. Null unless it has been read. */
  sitemapsOf(origin: string): readonly string[] | null {
    return this.#entries.get(origin)?.sitemaps ?? null;
  }

  forget(origin: string): void {
    this.#entries.delete(origin);
    this.#store.delete(origin);
  }

  #begin(origin: string): Entry {
    for (const unused of this.#entries.keys()) {
      if (this.#entries.size < REMEMBERED_ORIGINS) break;
      this.forget(unused);
    }
    const outage = this.#load(origin).then((loaded) => {
      if ('reason' in loaded) {
        entry.expiresAt = Date.now() + OUTAGE_LIFE_MS;
        return loaded;
      }
      // It may have been forgotten while it loaded.
      if (!this.#entries.has(origin)) this.#entries.set(origin, entry);
      this.#store.set(origin, loaded);
      entry.sitemaps = loaded.sitemaps ?? [];
      return null;
    });
    const entry: Entry = { outage, expiresAt: Date.now() + RULES_LIFE_MS };
    return entry;
  }

  async #load(origin: string): Promise<(RobotsRules & Pick<Entry, 'sitemaps'>) | Outage> {
    let url: string | null = `${origin}/robots.txt`;
    for (let redirects = 0; url !== null && redirects <= MAX_REDIRECTS; redirects += 1) {
      const answer: FetchResponse | FetchFailure = await this.#fetch(url);
      if (!answer.ok) return answer.fault === 'challenged' ? NO_RULES : { result: 'failed', reason: answer.detail };
      const closure = longClosure(answer);
      if (closure) return closure;
      if (answer.status >= 500) {
        return {
          result: 'failed',
          reason: `robots.txt answered ${describeStatus(answer.status)}, so no page may be crawled until the site recovers`,
        };
      }
      if (answer.status < 300) {
        const rules = parseRobots(wholeLines(answer.body), robotsTokenOf(this.#definition));
        this.#scheduler.setCrawlDelay(new URL(origin).host, rules.crawlDelaySeconds);
        return this.#definition.preset ? { ...rules, sitemaps: sitemapsIn(wholeLines(answer.body)) } : rules;
      }
      url = locationOf(answer);
    }
    return NO_RULES;
  }

  async #fetch(url: string): Promise<FetchResponse | FetchFailure> {
    for (let attempts = 1; ; attempts += 1) {
      const turn = await this.#scheduler.turn(new URL(url).host, 'auxiliary');
      const answer = await this.#fetcher.fetch({ url, kind: 'file', truncateAt: MAX_BYTES, signal: this.#signal });
      turn.end(answer);
      const wait = isTransientFault(answer) ? backOffMs(attempts, this.#definition.settings ?? {}) : null;
      if (wait === null || longClosure(answer)) return answer;
      await sleep(wait);
    }
  }
}

/** Half a rule would forbid or allow more than the whole one. */
function wholeLines(body: Buffer): Buffer {
  return body.length < MAX_BYTES ? body : body.subarray(0, Math.max(body.lastIndexOf('\n'), body.lastIndexOf('\r'), 0));
}
