import { SETTING_NAMES } from '../schema/settings.js';

/** Definition keys and settings, with the headings that people give them. The first spelling is the surest. */
const SPELLINGS: Record<string, string> = {
  url: 'starturl starturls url urls siteurl websiteurl homepageurl baseurl seedurl seed homepage website websites webaddress link links domain domains domainname host hostname site sites address',
  name: 'spidername spider name sitename websitename title site',
  tags: 'tags tag category categories labels',
  schedule: 'schedule',
  priority: 'priority',
  active: 'active enabled',
  timeout: 'timeout',
  description: 'description notes note comments comment',
  CLOUDFLARE_ENABLED: 'cloudflare',
  BROWSER_ENABLED: 'browser',
  DOWNLOAD_DELAY: 'delay',
};

const folded = (heading: string): string => heading.toLowerCase().replace(/\(.*\)|[^\p{L}\p{N}]/gu, '');

/** The columns whose heading may mean `key`, the surest first. */
export function columnsFor(key: string, headings: readonly string[]): number[] {
  const words = headings.map(folded);
  const spellings = new Set([...(SPELLINGS[key]?.split(' ') ?? []), folded(key)]);
  return [...spellings].map((spelling) => words.indexOf(spelling)).filter((column) => column >= 0);
}

/** The column of each key but the address. */
export function otherColumns(headings: readonly string[], urlColumn: number): Map<string, number> {
  const keys = [...Object.keys(SPELLINGS), ...SETTING_NAMES].filter((key) => key !== 'url');
  const found = keys.map((key) => [key, columnsFor(key, headings).find((column) => column !== urlColumn)] as const);
  return new Map(found.flatMap(([key, column]) => (column === undefined ? [] : [[key, column]])));
}
