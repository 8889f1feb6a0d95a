import { UserError } from '../../errors/user-error.js';
import type { Link, PageReader } from '../../extract/page-reader.js';
import type { Definition, UrlTemplate } from '../../model/definition.js';
import { marked } from '../../text/url-marks.js';
import { webUrl } from '../../text/web-url.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import type { Frontier } from '../frontier/frontier.js';
import { withinTimeLimit } from '../time-limit.js';
import { startsAsSitemap } from './sitemap-settings.js';
import { addressOf, type Sequence, type TemplateRequest, templateRequests, templateVisit } from './template-urls.js';

const BATCH = 200;
/** A template waits while its next URL's host, or the whole frontier, has this many queued. */
const HOST_BACKLOG = 1000;
const TOTAL_BACKLOG = 100_000;

interface Generator {
  readonly template: UrlTemplate;
  readonly requests: Sequence<TemplateRequest>;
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
      requests: templateRequests(template),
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
    const extras = (this.#definition.extraUrls ?? []).map((url) => checkedUrl(url, 'extraUrls'));
    this.#add([...pages, ...extras], 'start', (url) => ({ url, visit: this.#reader.visitForStartUrl(url) }));
    for (const [index, { url }] of (this.#definition.settings?.PAGINATED_LISTINGS ?? []).entries()) {
      const address = marked(checkedUrl(url, 'PAGINATED_LISTINGS'), 'listing', String(index + 1));
      this.#enqueuer.addSeed({ url: address, visit: { callback: null, follow: false } }, 'start');
    }
  }

  /** Returns whether any template moved on. */
  feed(): boolean {
    let hasMoved = false;
    for (const generator of this.#generators) {
      const { template, requests, cursor, nextHost } = generator;
      const isFull = this.#frontier.sizeOf(nextHost) >= HOST_BACKLOG || this.#frontier.size >= TOTAL_BACKLOG;
      if (isFull || cursor >= requests.length) continue;

      const requestAt = (index: number): TemplateRequest => {
        const request = requests.at(index);
        return { ...request, url: checkedUrl(request.url, 'GENERATED_URLS') };
      };
      generator.cursor = Math.min(cursor + BATCH, requests.length);
      const batch = Array.from({ length: generator.cursor - cursor }, (_, offset) => requestAt(cursor + offset));
      this.#add(batch, 'template', (request) => ({
        url: addressOf(request),
        visit: { ...templateVisit(template, request.url, this.#reader), form: request.form },
      }));
      if (generator.cursor < requests.length) generator.nextHost = new URL(requestAt(generator.cursor).url).host;
      hasMoved = true;
    }
    return hasMoved;
  }

  #add<Seed>(seeds: readonly Seed[], source: 'start' | 'template', linkTo: (seed: Seed) => Link): void {
    if (seeds.length === 0) return;
    for (const link of withinTimeLimit(() => seeds.map(linkTo))) this.#enqueuer.addSeed(link, source);
  }
}

function checkedUrl(text: string, field: string): string {
  const url = webUrl(text);
  if (url === null) throw new UserError(`${field} gives ${JSON.stringify(text)}, which is no web address; correct it`);
  return url;
}
