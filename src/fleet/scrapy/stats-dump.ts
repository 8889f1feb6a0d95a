import type { ScrapyStats } from '../../model/warnings.js';
import { withoutPasswords } from '../../text/printable.js';

type Stat = ScrapyStats[string];

const STRING = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g;
const TOKEN = new RegExp(`${STRING.source}|[^'"()[\\]{},:]+|.`, 'g');
const CONSTANTS = new Map<string, Stat>(Object.entries({ None: null, True: true, False: false, nan: null, inf: null }));
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
/** A spider may keep a statistic for each URL. Those that a verdict rests on have room of their own. */
const SCRAPYS_OWN =
  /^(?:(?:downloader|httperror|retry|robotstxt|spider_exceptions|feedexport|deltafetch|dupefilter|scheduler|log_count)\/|(?:item_(?:scraped|dropped)|response_received)_count$|(?:finish|start)_(?:reason|time)$)/;
const MOST_OF_EACH = 250;
const LONGEST_TEXT = 200;
const LONGEST_LINE = 100_000;
const MOST_LINES = 200_000;
const MOST_LINES_BEFORE = 3;
const NOT_A_SUM = /max$|startup$|per_minute$/;

/** Reads the dictionary that Python prints after "Dumping Scrapy stats:". Several crawls of one command add up. */
export class StatsDump {
  readonly #stats = new Map<string, Stat>();
  readonly #room = { own: MOST_OF_EACH, other: MOST_OF_EACH };
  #linesLeft = 0;
  #depth = 0;
  #key: string | null = null;
  #value: string | null = null;

  get isOpen(): boolean {
    return this.#linesLeft > 0;
  }

  get stats(): ScrapyStats | null {
    return this.#stats.size > 0 ? Object.fromEntries(this.#stats) : null;
  }

  open(): void {
    [this.#linesLeft, this.#depth, this.#key, this.#value] = [MOST_LINES_BEFORE, 0, null, null];
  }

  read(line: string): void {
    this.#linesLeft -= 1;
    const from = this.#depth === 0 ? line.search(/\{['"}]/) : 0;
    if (from < 0) return;
    if (this.#depth === 0) this.#linesLeft = MOST_LINES;
    for (const [token] of line.slice(from, LONGEST_LINE).matchAll(TOKEN)) if (this.isOpen) this.#take(token);
  }

  #take(token: string): void {
    if ('([{'.includes(token)) this.#depth += 1;
    if (')]}'.includes(token)) this.#depth -= 1;
    if (this.#depth === 0 || (this.#depth === 1 && token === ',')) {
      if (this.#key !== null && this.#value !== null) this.#keep(this.#key, statOf(this.#value.trim()));
      [this.#key, this.#value] = [null, null];
      if (this.#depth === 0) this.#linesLeft = 0;
    } else if (this.#value !== null) {
      if (this.#value.length < LONGEST_TEXT * 2) this.#value += token.replace(/^\s+/, ' ');
    } else if (/^['"]./.test(token)) this.#key = textOf(token);
    else if (token === ':' && this.#key !== null) this.#value = '';
  }

  #keep(key: string, value: Stat): void {
    const earlier = this.#stats.get(key);
    if (earlier === undefined) {
      if (this.#room[SCRAPYS_OWN.test(key) ? 'own' : 'other']-- > 0) this.#stats.set(key, value);
    } else if (typeof earlier === 'number' && typeof value === 'number') {
      this.#stats.set(key, NOT_A_SUM.test(key) ? Math.max(earlier, value) : earlier + value);
    } else if (key === 'finish_reason' ? earlier === 'finished' : key !== 'start_time') this.#stats.set(key, value);
  }
}

const bounded = (text: string): string => withoutPasswords(text.slice(0, LONGEST_TEXT * 2)).slice(0, LONGEST_TEXT);

/** Python prints a long string as several in a row. */
function textOf(literals: string): string {
  const pieces = (literals.match(STRING) ?? []).map((literal) => literal.slice(1, -1));
  return bounded(pieces.join('').replace(/\\([\\'"nrt])/g, (_, sign: string) => ESCAPES[sign] ?? sign));
}

/** A list, a nested dictionary or another object stays as it was printed. */
function statOf(printed: string): Stat {
  if (CONSTANTS.has(printed)) return CONSTANTS.get(printed) ?? null;
  if (/^-?\d/.test(printed) && Number.isFinite(Number(printed))) return Number(printed);
  if (/^['"]/.test(printed)) return textOf(printed);
  const [, numbers, zone = ''] = /^datetime\.datetime\(([\d, ]+)(.*)\)$/.exec(printed) ?? [];
  if (numbers === undefined) return bounded(printed);
  const [year = 0, month = 1, day, hour = 0, minute = 0, second = 0, micro = 0] = numbers.split(',').map(Number);
  const time = new Date(Date.UTC(year, month - 1, day, hour, minute, second, micro / 1000));
  // An older Scrapy gives its times in UTC without saying so.
  return /^$|utc/i.test(zone) && !Number.isNaN(time.getTime()) ? time.toISOString() : bounded(printed);
}
