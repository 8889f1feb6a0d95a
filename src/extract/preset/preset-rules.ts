import { type Definition, PRESET_CALLBACK } from '../../model/definition.js';
import type { LinkPlace } from '../../model/page-types.js';
import { FILE_URL, type LinkRule } from '../links/link-rules.js';
import type { Visit } from '../page-reader.js';
import { looksLikeNoContent } from '../page-type/address-hints.js';
import { sitePartOf } from './site-part.js';

export const FOLLOWED: Visit = { callback: PRESET_CALLBACK, follow: true };
const UNFOLLOWED: Visit = { callback: PRESET_CALLBACK, follow: false };
const OUTSIDE = 'it is outside the part of the site that start_urls names';

/** Where a link was met. */
export interface Sighting {
  readonly place: LinkPlace;
  /** The page that has it is a listing of the spider's part of the site. */
  readonly isOnListing: boolean;
}

/** Which addresses the preset takes, of those that none of the definition's own rules does. */
export class PresetRules {
  readonly isInPart: (url: string) => boolean;
  readonly #own: readonly LinkRule[];

  constructor(definition: Definition, own: readonly LinkRule[]) {
    this.isInPart = sitePartOf(definition);
    this.#own = own;
  }

  /** For an address alone. Whether it lies in the spider's part of the site is left to the crawl. */
  visitForEntry(url: string): Visit | null {
    const visit = this.visitFor(url, { place: 'entry', isOnListing: true });
    return typeof visit === 'string' ? null : visit;
  }

  /** The visit, or why there is none. */
  visitFor(url: string, { place, isOnListing }: Sighting): Visit | string {
    if (FILE_URL.test(url)) return 'its extension is that of a file, not a page';
    if (this.#own.some((rule) => rule.denies(url))) return 'a rule of the definition denies it';
    const isEntry = place === 'entry' || place === 'dated-entry';
    if (!isEntry && looksLikeNoContent(url)) {
      return 'its address is that of a login, a search, a feed or the like';
    }
    if (place === 'next' || place === 'pager' || this.isInPart(url)) return FOLLOWED;
    // A part of a site often lists articles that live outside it.
    return isOnListing && (isEntry || place === 'list') ? UNFOLLOWED : OUTSIDE;
  }
}
