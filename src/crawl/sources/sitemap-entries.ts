import { Parser } from 'htmlparser2';

const MAX_TEXT_CHARACTERS = 8192;
const MAX_NESTING = 50;
const ROOTS = new Set(['urlset', 'sitemapindex', 'rss', 'rdf', 'feed']);
const ENTRIES = new Set(['url', 'sitemap', 'item', 'entry']);
const ADDRESSES = new Set(['loc', 'link']);
const DATES = new Set(['lastmod', 'pubdate', 'updated']);

export interface SitemapEntry {
  readonly address: string;
  readonly isSitemap: boolean;
  readonly isOfFeed?: boolean;
  readonly lastModified: string;
}

/** Takes a sitemap's text piece by piece, and throws when it turns out to be none. */
export interface EntryParser {
  write(text: string): void;
  end(): void;
}

/** For a sitemap, an index of them, or an RSS or Atom feed. */
export function xmlEntries(found: (entry: SitemapEntry) => void): EntryParser {
  const path: string[] = [];
  let hasRoot = false;
  let text = '';
  let address = '';
  let lastModified = '';
  // Only an entry's own children count: an image or a video inside it has a <loc> too.
  const isField = (): boolean => ENTRIES.has(path.at(-2) ?? '');

  const parser = new Parser(
    {
      onopentag(tag: string, attributes: Record<string, string>): void {
        const name = tag.slice(tag.indexOf(':') + 1).toLowerCase();
        if (!hasRoot && !ROOTS.has(name)) throw new Error(`not a sitemap: it begins with <${name.slice(0, 40)}>`);
        if (path.push(name) > MAX_NESTING) throw new Error(`the sitemap nests over ${MAX_NESTING} elements deep`);
        hasRoot = true;
        text = '';
        const isAtomLink =
          name === 'link' && path.at(-2) === 'entry' && (attributes.rel ?? 'alternate') === 'alternate';
        if (isAtomLink) address ||= attributes.href ?? '';
      },
      ontext(more: string): void {
        if (text.length < MAX_TEXT_CHARACTERS) text += more;
      },
      onclosetag(_tag: string, isImplied: boolean): void {
        const name = path.at(-1) ?? '';
        // An element that the file never closes may be cut short.
        if (isField() && ADDRESSES.has(name) && !isImplied) address ||= text.trim();
        // A feed may give the day of publishing after that of the last change.
        if (isField() && DATES.has(name) && !(Date.parse(text) < Date.parse(lastModified))) lastModified = text.trim();
        if (ENTRIES.has(name) && path.length <= 3 && !isField()) {
          if (address)
            found({ address, isSitemap: name === 'sitemap', isOfFeed: /^(?:item|entry)$/.test(name), lastModified });
          address = '';
          lastModified = '';
        }
        path.pop();
      },
    },
    { xmlMode: true },
  );
  return {
    write: (more) => parser.write(more),
    end(): void {
      parser.end();
      if (!hasRoot) throw new Error('not a sitemap: it has no element');
    },
  };
}

/** For a sitemap of one URL a line, or a robots.txt with `Sitemap:` lines. */
export function textEntries(found: (entry: SitemapEntry) => void): EntryParser {
  let rest = '';
  let hasEntry = false;
  const write = (more: string): void => {
    const lines = (rest + more).split(/[\r\n]/);
    rest = (lines.pop() ?? '').slice(0, MAX_TEXT_CHARACTERS);
    for (const line of lines) {
      const [, label, address] = /^(sitemap\s*:\s*)?(https?:\/\/\S+)/i.exec(line.trim()) ?? [];
      if (!address) continue;
      hasEntry = true;
      found({ address, isSitemap: label !== undefined, lastModified: '' });
    }
  };
  return {
    write,
    end(): void {
      write('\n');
      if (!hasEntry) throw new Error('not a sitemap: it lists no URL');
    },
  };
}
