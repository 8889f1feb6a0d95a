// A withdrawn article often redirects to its section, so a redirect's target does not simply take over its visit.
import { nameIn } from '../junk/varying-text.js';
import type { Visit } from '../page-reader.js';
import type { LinkRule } from './link-rules.js';

export interface Redirect {
  /** Before any redirect. */
  readonly askedUrl: string;
  readonly visit: Visit;
  readonly url: string;
}

/** What a definition makes of an address by itself. */
export interface AddressRules {
  readonly rules: readonly LinkRule[];
  /** Null where no rule wants it. */
  visitFor(url: string): Visit | null;
}

function isAbove(target: URL, asked: URL): boolean {
  const folder = target.pathname.replace(/\/(?:index\.\w+)?$/, '');
  return target.search === '' && (asked.pathname.startsWith(`${folder}/`) || folder === '');
}

/** Whether the definition says that the address gives no item, and does not just leave it unmentioned. */
function isRuledOut(url: string, callback: string, rules: readonly LinkRule[]): boolean {
  return rules.some((rule) =>
    rule.visit.callback === null
      ? rule.isChoosy && rule.matches(url)
      : rule.visit.callback === callback && rule.denies(url),
  );
}

/** The visit for the target: by its own address, and where that leaves it open, by its content. */
export function redirectVisit({ askedUrl, visit: last, url }: Redirect, { rules, visitFor }: AddressRules): Visit {
  const asked = last.asked ?? last;
  const [from, to] = [new URL(askedUrl), new URL(url)];
  const own = visitFor(url);
  const follow = asked.follow || own?.follow === true;
  if (asked.callback === null) return own?.callback ? { ...asked, callback: own.callback, asked } : asked;
  if (nameIn(from) === nameIn(to)) return asked;
  // A template or a listing's row chose its callback whatever the address.
  const isByRule = asked.carried === undefined && visitFor(askedUrl)?.callback === asked.callback;
  if (own?.callback)
    return { ...asked, callback: isByRule ? own.callback : asked.callback, follow, asked, isDoubted: true };
  if (isAbove(to, from) || (isByRule && isRuledOut(url, asked.callback, rules)))
    return { callback: null, follow, asked };
  return { ...asked, follow, asked, isDoubted: true };
}
