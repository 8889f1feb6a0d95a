/** Scrapy's URLLENGTH_LIMIT. */
const MAX_URL_LENGTH = 2083;
const MAX_SEGMENT_REPEATS = 5;
const YEARS_AHEAD = 5;
const FIRST_YEAR = 1900;

/** A crawl follows links this far past its deepest item. */
export const MAX_DEPTH_PAST_ITEMS = 100;

/** Why a link looks like one of an endless series, or null. */
export function trapIn(url: URL): string | null {
  if (url.href.length > MAX_URL_LENGTH) return `the URL is longer than ${MAX_URL_LENGTH} characters`;
  // Numbers repeat in honest paths, such as /1/1/1.
  const words = url.pathname.split('/').filter((segment) => /\D/.test(segment));
  if (words.length <= MAX_SEGMENT_REPEATS) return null;
  const isLoop = words.some((word) => words.filter((other) => other === word).length > MAX_SEGMENT_REPEATS);
  return isLoop ? `the path repeats a segment more than ${MAX_SEGMENT_REPEATS} times` : null;
}

/** A calendar may give an item for every month there is. Those of unlikely years do not take a crawl deeper. */
export function namesUnlikelyYear(url: string, thisYear: number): boolean {
  const [, dated, named] = /[/=](\d{4})[-/](?:0[1-9]|1[0-2])(?!\d)|[?&]year=(\d{4})(?!\d)/i.exec(url) ?? [];
  const year = Number(dated ?? named);
  return year < FIRST_YEAR || year > thisYear + YEARS_AHEAD;
}
