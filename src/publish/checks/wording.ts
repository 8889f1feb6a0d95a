import { COMMAND_HASH, type CrawlProfile, type Finding } from '../../model/crawl-profile.js';
import type { Breach, Hold } from '../../model/held-crawl.js';
import type { Warning } from '../../model/warnings.js';
import type { SpiderName } from '../../text/names.js';
import { printable, withoutPasswords } from '../../text/printable.js';
import { readableUrl } from '../../text/readable-url.js';
import { counted, grouped, shortened } from '../../text/wording.js';

const LONGEST_QUOTE = 200;
const MOST_WARNINGS_IN_DETAIL = 3;

/** What to do about a page that was taken for a wall or an error page. */
export const JUNK_REMEDY =
  'open that page in a browser: if the site is closed for now, a later run catches up; if it is a real page, set KEEP_JUNK';

/** A site's text, made fit for one line of a message. */
export function quoted(text: string): string {
  return shortened(printable(withoutPasswords(text.slice(0, LONGEST_QUOTE * 2).replace(/\s+/g, ' '))), LONGEST_QUOTE);
}

/** ` (HTTP 503, such as https://…)`, with whichever parts are known. */
export function example(url: string | undefined, what?: string): string {
  const parts = [what && quoted(what), url && `such as ${quoted(readableUrl(url))}`].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

/** Only our own crawler keeps a record of each page. */
export function seePages({ definitionHash }: CrawlProfile, options = ''): string {
  return definitionHash === COMMAND_HASH ? 'see crawlctl logs {spider}' : `see crawlctl inspect {spider}${options}`;
}

export function warningOf({ check, message, remedy, isLimit }: Finding, { project, spider }: SpiderName): Warning {
  const orAccept = isLimit ? '' : `, or take it as normal with crawlctl accept ${project} ${spider}`;
  return { check, message: `${message}; ${remedy.replace('{spider}', `${project} ${spider}`)}${orAccept}` };
}

export function describeBreach(breach: Breach): string {
  const { check, limit } = breach;
  if (check === 'maxFailedUrls') return `${counted(breach.failedUrls, 'URL')} failed (${check} is ${limit})`;
  const { baseline, lostItems, lostPercentage, learned } = breach;
  const allowed = learned ? `its usual swings allow ${limit}%` : `the limit is ${limit}%, which ${check} can change`;
  return `items fell ${lostPercentage}%, from ${grouped(baseline)} to ${grouped(baseline - lostItems)} (${allowed})`;
}

export function describeHold({ breaches, cause, warnings = [] }: Hold): string {
  const more = warnings.length - MOST_WARNINGS_IN_DETAIL;
  return [
    ...breaches.map(describeBreach),
    ...(cause === null ? [] : [cause]),
    ...warnings.slice(0, MOST_WARNINGS_IN_DETAIL).map(({ message }) => message),
    ...(more > 0 ? [`and ${grouped(more)} more`] : []),
  ].join('; ');
}

/** With the remedy, as a job's `detail`. */
export function holdDetail(hold: Hold, project: string, spider: string): string {
  return `${describeHold(hold)}; mend the spider, or publish it with crawlctl accept ${project} ${spider}`;
}

/** A detail or a warning as it reads once there is nothing left to accept. Stored details may have the shorter advice. */
export function withoutAcceptAdvice(text: string): string {
  return text.replace(
    /(?:; mend the spider, or publish it with|; to publish it:|, or take it as normal with) crawlctl accept \S+ \S+$/,
    '',
  );
}
