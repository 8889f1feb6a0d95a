import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { errorMessage } from '../../errors/user-error.js';
import type { Link, PageReader } from '../../extract/page-reader.js';
import { DAY_MS, MB } from '../../model/units.js';
import { webUrl } from '../../text/web-url.js';
import { withinTimeLimit } from '../time-limit.js';
import { type EntryParser, type SitemapEntry, textEntries, xmlEntries } from './sitemap-entries.js';
import { MAX_SITEMAP_BYTES } from './sitemap-settings.js';

const CHUNK_BYTES = 65_536;

interface Entries {
  readonly sitemaps: string[];
  readonly sitemapDates: Record<string, number>;
  readonly links: Link[];
}

/** The `old` entries changed before the time that was asked for. */
export type SitemapFinding = (Entries & { readonly old: Entries }) | { readonly fault: string };

/** What a sitemap lists, a piece at a time. A fault comes last, and what was found before it stands. */
export async function* sitemapLinks(
  { url, body }: { readonly url: string; readonly body: Buffer },
  reader: Pick<PageReader, 'visitForSitemapEntry'>,
  since: number | null,
): AsyncGenerator<SitemapFinding> {
  try {
    for await (const entries of entriesOf(body)) {
      const recent: Entries = { sitemaps: [], sitemapDates: {}, links: [] };
      const old: Entries = { sitemaps: [], sitemapDates: {}, links: [] };
      withinTimeLimit(() => {
        for (const { address, isSitemap, isOfFeed, lastModified } of entries) {
          const target = webUrl(address, url);
          if (target === null) continue;
          const { sitemaps, sitemapDates, links } = since !== null && isBefore(lastModified, since) ? old : recent;
          const visit = isSitemap ? null : reader.visitForSitemapEntry(target);
          const changedAt = changeTimeOf(lastModified);
          // A feed may list a static page, and date it to the year 1 or to the start of 1970.
          const place = isOfFeed && !/\b(?:0001|1970)\b/.test(lastModified) ? 'feed' : undefined;
          if (isSitemap) sitemaps.push(target);
          else if (visit) links.push({ url: target, visit, changedAt, place });
          if (isSitemap && changedAt) sitemapDates[target] = changedAt;
        }
      });
      yield { ...recent, old };
    }
  } catch (error) {
    yield { fault: errorMessage(error) };
  }
}

/** A day without a time stands for its end, since the page may have changed at any hour of it. */
function changeTimeOf(lastModified: string): number | undefined {
  const rest = /^\d{4}-\d\d-\d\d$/.test(lastModified) ? DAY_MS - 1 : 0;
  return (/\d{4}/.test(lastModified) && Date.parse(lastModified) + rest) || undefined;
}

/** An entry without a date that can be read stays. */
function isBefore(lastModified: string, since: number): boolean {
  return /\d{4}/.test(lastModified) && Date.parse(lastModified) < since;
}

async function* entriesOf(body: Buffer): AsyncGenerator<SitemapEntry[]> {
  const entries: SitemapEntry[] = [];
  const decoder = new TextDecoder();
  let parser: EntryParser | undefined;
  let bytes = 0;
  for await (const chunk of chunksOf(body)) {
    bytes += chunk.length;
    if (bytes > MAX_SITEMAP_BYTES) throw new Error(`the sitemap is over ${MAX_SITEMAP_BYTES / MB} MB`);
    const text = decoder.decode(chunk, { stream: true });
    const first = text.trimStart()[0];
    if (first) parser ??= (first === '<' ? xmlEntries : textEntries)((entry) => entries.push(entry));
    parser?.write(text);
    if (entries.length > 0) yield entries.splice(0);
  }
  if (!parser) throw new Error('not a sitemap: it is empty');
  parser.end();
  yield entries;
}

async function* chunksOf(body: Buffer): AsyncGenerator<Buffer> {
  if (body[0] === 0x1f && body[1] === 0x8b) {
    try {
      yield* createGunzip({ chunkSize: CHUNK_BYTES }).end(body);
    } catch (error) {
      throw new Error(`the sitemap's gzip data is damaged: ${errorMessage(error)}`);
    }
    return;
  }
  for (let start = 0; start < body.length; start += CHUNK_BYTES) {
    yield body.subarray(start, start + CHUNK_BYTES);
    await nextLoopTurn();
  }
}
