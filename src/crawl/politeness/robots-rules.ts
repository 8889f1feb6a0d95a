// Reads robots.txt as RFC 9309 describes it.
import { percentEncoded } from '../../extract/links/percent-encoding.js';
import { type PathRule, type RuleTable, ruleTable, tableAllows } from './robots-paths.js';

export interface RobotsRules {
  allows(url: string): boolean;
  readonly crawlDelaySeconds: number;
  readonly table: RuleTable;
}

/** All that a file says to one name, in however many groups. */
interface Orders {
  readonly rules: PathRule[];
  crawlDelaySeconds: number;
}

/** With the common misspellings, and with or without the colon. */
const RECORD =
  /^(?:(?<agent>user[-_ ]?agent)|(?<allow>allow)|(?<delay>crawl[-_ ]?delay)|diss?-?all?[oa]w|diasllow)(?:\s*:|\s)/i;
const PRODUCT_TOKEN = /^(?:\*(?!\S)|[\w.-]+)/;
/** A byte order mark or a no-break space, as bytes. */
const INVISIBLE = /\xef\xbb\xbf|\xc2\xa0/g;

export function rulesOf(table: RuleTable, crawlDelaySeconds: number): RobotsRules {
  return {
    table,
    crawlDelaySeconds,
    allows(url) {
      const path = new URL(url).href.replace(/^\w+:\/\/[^/]*|#.*/g, '');
      return path === '/robots.txt' || tableAllows(table, path);
    },
  };
}

export const NO_RULES: RobotsRules = { ...rulesOf('', 0), allows: () => true };

/** Without comments, and with each byte as one character, since paths are compared byte by byte. */
function linesOf(body: Buffer): string[] {
  const isUtf16 = body[0] === 0xff && body[1] === 0xfe;
  const bytes = isUtf16 ? Buffer.from(body.toString('utf16le')) : body;
  const text = bytes.toString('latin1').replace(/#.*/g, '').replace(INVISIBLE, ' ');
  return percentEncoded(text, /[\x80-\xff]/g).split(/[\r\n]+/);
}

/** As written. They are for every crawler, in whichever group they stand. */
export function sitemapsIn(body: Buffer): string[] {
  return linesOf(body).flatMap((line) => /^site-?map\s*:\s*(\S+)/i.exec(line.trim())?.[1] ?? []);
}

/** What a robots.txt says to the crawler with this product token. */
export function parseRobots(body: Buffer, token: string): RobotsRules {
  const names = [token.toLowerCase(), '*'];
  const orders = new Map<string, Orders>();
  // Only a rule ends a group's list of names. Crawl-delay, which is no rule, is for the names just above it.
  const group = new Set<Orders>();
  const justAbove = new Set<Orders>();
  let last: 'name' | 'delay' | 'rule' = 'name';
  for (const untrimmed of linesOf(body)) {
    const line = untrimmed.trim();
    const record = RECORD.exec(line);
    if (record === null) continue;
    const value = line.slice(record[0].length).trim();
    const { agent, allow, delay } = record.groups ?? {};
    if (agent) {
      if (last === 'rule') group.clear();
      if (last !== 'name') justAbove.clear();
      last = 'name';
      const name = PRODUCT_TOKEN.exec(value)?.[0].toLowerCase() ?? '';
      if (!names.includes(name)) continue;
      const own = orders.get(name) ?? { rules: [], crawlDelaySeconds: 0 };
      orders.set(name, own);
      group.add(own);
      justAbove.add(own);
    } else if (delay) {
      if (last === 'name') last = 'delay';
      for (const own of justAbove) own.crawlDelaySeconds = Math.max(own.crawlDelaySeconds, Number(value) || 0);
    } else {
      last = 'rule';
      if (!/^[/*]/.test(value)) continue;
      const rule = { allows: allow !== undefined, path: percentEncoded(value, /[^!-~]/g) };
      for (const own of group) own.rules.push(rule);
    }
  }
  const [chosen] = names.flatMap((name) => orders.get(name) ?? []);
  return chosen ? rulesOf(ruleTable(chosen.rules), chosen.crawlDelaySeconds) : NO_RULES;
}
