// The sitemaps and feeds that are not XML.
import { MB } from '../../model/units.js';
import { type EntryParser, laterDate, type SitemapEntry } from './sitemap-entries.js';

const MAX_LINE_CHARACTERS = 8192;
const MAX_JSON_MB = 16;

/** For a sitemap of one URL a line, or a robots.txt with `Sitemap:` lines. */
export function textEntries(found: (entry: SitemapEntry) => void): EntryParser {
  let rest = '';
  let hasEntry = false;
  const write = (more: string): void => {
    const lines = (rest + more).split(/[\r\n]/);
    rest = (lines.pop() ?? '').slice(0, MAX_LINE_CHARACTERS);
    for (const line of lines) {
      const [, sitemap, address = sitemap] = /^(?:site-?map\s*:\s*([^\s#]+)|(https?:\/\/\S+))/i.exec(line.trim()) ?? [];
      if (!address) continue;
      hasEntry = true;
      found({ address, isSitemap: sitemap !== undefined, lastModified: '' });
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

function itemsOf(text: string): (Record<string, unknown> | null)[] {
  try {
    const { version, items } = JSON.parse(text);
    if (version.includes('jsonfeed.org') && Array.isArray(items)) return items;
  } catch {
    // It is refused below, like any other JSON.
  }
  throw new Error('not a sitemap: it is JSON, but no whole JSON Feed');
}

/** For a JSON Feed, as jsonfeed.org describes it. */
export function jsonFeedEntries(found: (entry: SitemapEntry) => void): EntryParser {
  let text = '';
  return {
    write(more: string): void {
      text += more;
      if (text.length > MAX_JSON_MB * MB) throw new Error(`the JSON Feed is over ${MAX_JSON_MB} MB`);
    },
    end(): void {
      for (const item of itemsOf(text)) {
        const lastModified = laterDate(String(item?.date_published ?? ''), String(item?.date_modified ?? ''));
        if (typeof item?.url === 'string') found({ address: item.url, isSitemap: false, isOfFeed: true, lastModified });
      }
    },
  };
}
