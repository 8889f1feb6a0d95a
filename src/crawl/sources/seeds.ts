import { UserError } from '../../errors/user-error.js';
import type { PageReader, Visit } from '../../extract/page-reader.js';
import type { Definition, UrlTemplate } from '../../model/definition.js';
import { webUrl } from '../../text/web-url.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import type { Frontier } from '../frontier/frontier.js';
import { withinTimeLimit } from '../time-limit.js';
import { startsAsSitemap } from './sitemap-settings.js';
import { type Sequence, templateUrls } from './template-urls.js';

const BATCH = 200;
/** A template waits while its next URL's host, or the whole frontier, has this many queued. */
const HOST_BACKLOG = 1000;
const TOTAL_BACKLOG = 100_000;

interface Generator {
  readonly template: UrlTemplate;
  readonly urls: Sequence;
  cursor: number;
  /** Of the URL at the cursor, once it is known. */
  nextHost: string;
}

/** Queues the URLs that a definition spells out: its start URLs at once, and its templates as there is room. */
export class Seeds {
  readonly #definition: Definition;
  readonly #reader: PageReader;
  readonly #enqueuer: Enqueuer;
  readonly #frontier: Frontier;
  readonly #generators: Generator[];

  constructor(
    definition: Definition,
    reader: PageReader,
    enqueuer: Enqueuer,
    frontier: Frontier,
    cursors: readonly number[],
  ) {
    this.#definition = definition;
    this.#reader = reader;
    this.#enqueuer = enqueuer;
    this.#frontier = frontier;
    this.#generators = (definition.settings?.GENERATED_URLS ?? []).map((template, index) => ({
      template,
      urls: templateUrls(template),
      cursor: cursors[index] ?? 0,
      nextHost: '',
    }));
  }

  get cursors(): number[] {
    return this.#generators.map(({ cursor }) => cursor);
  }

  /** Those that the crawl has seen are left as they are. */
  addStartUrls(): void {
    const urls = (this.#definition.start_urls ?? []).map((url) => checkedUrl(url, 'start_urls'));
    const isSitemap = (url: string): boolean => startsAsSitemap(this.#definition, url);
    for (const url of urls.filter(isSitemap)) this.#enqueuer.addStartSitemap(url);
    const pages = urls.filter((url) => !isSitemap(url));
    if (pages.length > 0) this.#add(pages, 'start', (url) => this.#reader.visitForStartUrl(url));
    const extras = (this.#definition.extraUrls ?? []).map((url) => checkedUrl(url, 'extraUrls'));
    if (extras.length > 0) this.#add(extras, 'start', (url) => this.#reader.visitForStartUrl(url));
  }

  /** Returns whether any template moved on. */
  feed(): boolean {
    let hasMoved = false;
    for (const generator of this.#generators) {
      const { template, urls, cursor, nextHost } = generator;
      const isFull = this.#frontier.sizeOf(nextHost) >= HOST_BACKLOG || this.#frontier.size >= TOTAL_BACKLOG;
      if (isFull || cursor >= urls.length) continue;

      const urlAt = (index: number): string => checkedUrl(urls.at(index), 'GENERATED_URLS');
      generator.cursor = Math.min(cursor + BATCH, urls.length);
      const batch = Array.from({ length: generator.cursor - cursor }, (_, offset) => urlAt(cursor + offset));
      this.#add(batch, 'template', (url) => this.#visitFor(template, url));
      if (generator.cursor < urls.length) generator.nextHost = new URL(urlAt(generator.cursor)).host;
      hasMoved = true;
    }
    return hasMoved;
  }

  /** Without a callback of its own, a generated URL is a start URL like any other. */
  #visitFor({ callback, follow }: UrlTemplate, url: string): Visit {
    if (callback !== undefined) return { callback, follow: follow ?? false };
    const visit = this.#reader.visitForStartUrl(url);
    return { ...visit, follow: follow ?? visit.follow };
  }

  #add(urls: readonly string[], source: 'start' | 'template', visitFor: (url: string) => Visit): void {
    const links = withinTimeLimit(() => urls.map((url) => ({ url, visit: visitFor(url) })));
    for (const link of links) this.#enqueuer.addSeed(link, source);
  }
}

function checkedUrl(text: string, field: string): string {
  const url = webUrl(text);
  if (url === null) throw new UserError(`${field} gives ${JSON.stringify(text)}, which is no web address; correct it`);
  return url;
}
