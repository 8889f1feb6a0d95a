import { Parser } from 'htmlparser2';
import { entryTime } from './entry-date.js';

const MAX_TEXT_CHARACTERS = 8192;
const MAX_NESTING = 50;
const SITEMAP_ROOTS = new Set(['urlset', 'sitemapindex']);
const FEED_ROOTS = new Set(['rss', 'rdf', 'feed']);
const SITEMAP_ENTRIES = new Set(['url', 'sitemap']);
const FEED_ENTRIES = new Set(['item', 'entry']);
const DATES = /^(?:lastmod|pubdate|date|updated|published|modified|issued|publication_date)$/;
/** What these say is of a picture or a film, and not of the page. */
const ATTACHMENT = /^(?:image|video|media|itunes|xhtml):/;
const ABSOLUTE = /^https?:\/\/\S+$/i;

/** Where an entry may have its address, from the best place to the worst. */
const PLACES = ['origlink', 'loc', 'link', 'page-link', 'other-link', 'guid', 'about', 'bare'] as const;

export interface SitemapEntry {
  readonly address: string;
  /** The `xml:base` of the elements around it, from the outside in. */
  readonly bases?: readonly string[];
  readonly isSitemap: boolean;
  readonly isOfFeed?: boolean;
  /** The latest of its dates, as it is written. */
  readonly lastModified: string;
}

/** Takes a sitemap's text piece by piece, and throws when it turns out to be none. */
export interface EntryParser {
  write(text: string): void;
  end(): void;
}

interface Element {
  readonly tag: string;
  /** Without its prefix. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
}

export function laterDate(one: string, other: string): string {
  return (entryTime(other) ?? 0) > (entryTime(one) ?? -1) ? other : one;
}

/** What one of an entry's own children says of its address. */
function addressIn({ name, attributes }: Element, text: string): [(typeof PLACES)[number], string] | null {
  const { href, rel = 'alternate', type = 'html', ispermalink = 'true' } = attributes;
  if (name === 'link' && href !== undefined) {
    return /(?:^|\/)alternate$/.test(rel) ? [type.includes('html') ? 'page-link' : 'other-link', href] : null;
  }
  if (name === 'guid') return ispermalink.toLowerCase() === 'true' && ABSOLUTE.test(text) ? [name, text] : null;
  return name === 'loc' || name === 'link' || name === 'origlink' ? [name, text] : null;
}

/** For a sitemap, an index of them, or an RSS or Atom feed. */
export function xmlEntries(found: (entry: SitemapEntry) => void): EntryParser {
  const path: Element[] = [];
  let root = '';
  let text = '';
  /** The length of the path at the entry that is open, or 0. */
  let entryDepth = 0;
  let addresses = new Map<string, Pick<SitemapEntry, 'address' | 'bases'>>();
  let lastModified = '';

  function note(place: string, address: string): void {
    if (address === '' || addresses.has(place)) return;
    addresses.set(place, { address, bases: path.flatMap(({ attributes }) => attributes['xml:base'] ?? []) });
  }

  /** Some sitemaps leave out the elements, and have their URLs one to a line. */
  function takeLooseUrls(): void {
    if (path.length !== 1 || !SITEMAP_ROOTS.has(root)) return;
    const words = text.split(/\s+/);
    text = words.pop()?.slice(0, MAX_TEXT_CHARACTERS) ?? '';
    for (const address of words) {
      if (ABSOLUTE.test(address)) found({ address, isSitemap: root === 'sitemapindex', lastModified: '' });
    }
  }

  function closeEntry({ name, attributes }: Element, isWhole: boolean): void {
    if (attributes['rdf:about']) note('about', attributes['rdf:about']);
    if (isWhole && !FEED_ROOTS.has(root) && /^(?:https?:\/)?\/\S+$/i.test(text.trim())) note('bare', text.trim());
    const [best] = PLACES.flatMap((place) => addresses.get(place) ?? []);
    const isSitemap = name === 'sitemap' || (root === 'sitemapindex' && name === 'loc');
    if (best) found({ ...best, isSitemap, isOfFeed: FEED_ENTRIES.has(name), lastModified });
    [entryDepth, addresses, lastModified] = [0, new Map(), ''];
  }

  function isEntry(name: string): boolean {
    if (FEED_ROOTS.has(root)) return FEED_ENTRIES.has(name);
    return SITEMAP_ENTRIES.has(name) || name === 'loc';
  }

  const parser = new Parser(
    {
      onopentag(tag: string, attributes: Record<string, string>): void {
        const name = tag.slice(tag.indexOf(':') + 1);
        if (root === '' && !SITEMAP_ROOTS.has(name) && !FEED_ROOTS.has(name)) {
          throw new Error(`not a sitemap: it begins with <${name.slice(0, 40)}>`);
        }
        root ||= name;
        if (entryDepth === path.length && SITEMAP_ROOTS.has(root) && ABSOLUTE.test(text.trim()))
          note('bare', text.trim());
        text += ' ';
        takeLooseUrls();
        if (path.push({ tag, name, attributes }) > MAX_NESTING) {
          throw new Error(`the sitemap nests over ${MAX_NESTING} elements deep`);
        }
        if (entryDepth === 0 && path.length <= 3 && isEntry(name)) entryDepth = path.length;
        text = '';
      },
      ontext(more: string): void {
        if (text.length < MAX_TEXT_CHARACTERS || path.length === 1) text += more;
        takeLooseUrls();
        text = text.slice(0, 2 * MAX_TEXT_CHARACTERS);
      },
      onclosetag(_tag: string, isImplied: boolean): void {
        const element = path.at(-1) as Element;
        const depth = entryDepth === 0 || ATTACHMENT.test(element.tag) ? -1 : path.length - entryDepth;
        // An element that the file never closes may be cut short.
        const whole = isImplied ? '' : text.trim();
        const address = depth === 1 ? addressIn(element, whole) : null;
        if (address) note(...address);
        // A news sitemap has its date one level further down.
        const isOwnDate = depth === 1 ? DATES.test(element.name) : depth === 2 && element.name === 'publication_date';
        if (isOwnDate && whole) lastModified = lastModified ? laterDate(lastModified, whole) : whole;
        if (path.length === entryDepth) closeEntry(element, !isImplied);
        text = isImplied ? '' : `${text} `;
        takeLooseUrls();
        text = '';
        path.pop();
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  return {
    write: (more) => parser.write(more),
    end(): void {
      parser.end();
      if (root === '') throw new Error('not a sitemap: it has no element');
    },
  };
}
