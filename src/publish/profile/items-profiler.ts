import { crc32 } from 'node:zlib';
import { isBlank } from '../../model/blank-value.js';
import type { FieldProfile, ItemsProfile, Sighting } from '../../model/crawl-profile.js';
import { Commonest } from './commonest.js';
import { FieldTallies } from './field-tallies.js';
import { isGarbled } from './value-kinds.js';
import { keyOf, textOf } from './value-tally.js';

const MOST_DIGESTS = 2048;
const URL_FIELDS = ['url', 'link', 'href', 'source_url', 'page_url'];
/** Fields that describe the crawl and not the page, such as `scraped_at`. */
export const STAMP =
  /^(?:spider(?:_?name)?|timestamp|_.*|.*(?:scrap|crawl|extract|fetch|retriev|download)\w*(?:at|on|time|date|id))$/i;

/** Takes a crawl's items one by one, in memory that does not grow with them. */
export class ItemsProfiler {
  readonly #tallies = new FieldTallies();
  readonly #commonest = new Commonest();
  readonly #roles = new Map<string, boolean>();
  /** The digests below `#ceiling`, which is halved when they become too many: a fair sample of the different items. */
  readonly #digests = new Set<number>();
  #ceiling = 2 ** 32;
  #withContent = 0;
  #someUrl: string | undefined;
  #copyAt: string | undefined;
  #garbled: Sighting = { count: 0 };
  #blank: Sighting = { count: 0 };

  add(item: Record<string, unknown>): void {
    const url = urlOf(item);
    this.#someUrl ??= url;
    this.#tallies.add(item, url ?? null);
    let content = '';
    let garbledField: string | undefined;
    let isAllBlank: boolean | undefined;
    for (const name in item) {
      const value = item[name];
      if (value === url || this.#isStamp(name)) continue;
      isAllBlank = isAllBlank !== false && isBlank(value);
      if (value === null || value === '') continue;
      const text = textOf(value);
      if (garbledField === undefined && isGarbled(text)) garbledField = name;
      content += `${content === '' ? '' : ' | '}${keyOf(text)}`;
    }
    if (garbledField !== undefined) this.#garbled = { url, what: garbledField, count: this.#garbled.count + 1 };
    if (isAllBlank) this.#blank = { url, count: this.#blank.count + 1 };
    if (content !== '') this.#addContent(content, url);
  }

  get profile(): ItemsProfile {
    const fields = this.#tallies.fields
      .filter(({ name }) => !this.#isStamp(name))
      .map(({ name, parent, filled, missingAt, emptyAt, values }): [string, FieldProfile] => [
        name,
        { of: parent.count, filled, emptyAt: missingAt ?? emptyAt ?? undefined, ...values.profile },
      ]);
    const different = Math.round((this.#digests.size * 2 ** 32) / this.#ceiling);
    return {
      count: this.#tallies.items,
      someUrl: this.#someUrl,
      fields: Object.fromEntries(fields),
      garbled: this.#garbled,
      blank: this.#blank,
      commonest: this.#withContent === 0 ? { count: 0 } : this.#commonest.sighting,
      copies: { count: Math.max(0, this.#withContent - different), url: this.#copyAt },
    };
  }

  #isStamp(name: string): boolean {
    let isStamp = this.#roles.get(name);
    if (isStamp === undefined) {
      isStamp = STAMP.test(name);
      if (this.#roles.size < MOST_DIGESTS) this.#roles.set(name, isStamp);
    }
    return isStamp;
  }

  #addContent(content: string, url: string | undefined): void {
    this.#withContent += 1;
    this.#commonest.add(content, url, true);
    // A checksum of similar texts is not spread evenly, so it is mixed.
    const digest = Math.imul(crc32(content), 0x9e3779b1) >>> 0;
    if (digest >= this.#ceiling) return;
    if (this.#digests.has(digest)) this.#copyAt ??= url;
    if (this.#digests.add(digest).size <= MOST_DIGESTS) return;
    this.#ceiling /= 2;
    for (const kept of this.#digests) if (kept >= this.#ceiling) this.#digests.delete(kept);
  }
}

export function urlOf(item: Record<string, unknown>): string | undefined {
  for (const name of URL_FIELDS) if (typeof item[name] === 'string') return item[name];
  return undefined;
}
