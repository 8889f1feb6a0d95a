import { isBlank } from '../model/blank-value.js';
import type { Definition, Settings } from '../model/definition.js';
import { ARTICLE_CALLBACK, PDF_CALLBACK, PRESET_CALLBACK } from '../model/definition.js';
import { JSON_ADVICE } from '../model/source-reasons.js';
import { readsJson } from '../spiders/field-kinds.js';
import { listed } from '../text/wording.js';
import { type CompiledCallback, compileCallback, NO_ARTICLE, type Yield } from './callbacks.js';
import { type CrawlPlan, crawlPlan } from './crawl-plan.js';
import { detached } from './detached.js';
import type { JsonCallback } from './json/json-callback.js';
import type { OwnFields } from './junk/evidence.js';
import { type Examination, examinePage } from './junk/page-signs.js';
import { urlCleanerOf } from './links/clean-url.js';
import { declaredCanonical } from './links/declared-canonical.js';
import { createAddressResolver } from './links/link-resolver.js';
import { compileRules, type LinkRule, takeLinks } from './links/link-rules.js';
import { redirectVisit } from './links/redirect-visit.js';
import type { FetchedPage, Link, PageReader, PageReading, Scrutiny, Visit } from './page-reader.js';
import { listingReason } from './page-type/judge-page.js';
import { surveyPage } from './page-type/survey-page.js';
import { type ParsedPage, parsePage } from './parse-page.js';
import { pdfLinks, pdfVisit, readPdf } from './pdf/pdf-pages.js';
import type { PresetReader, PresetYield } from './preset/preset-reader.js';
import { FOLLOWED } from './preset/preset-rules.js';

const NOTHING: PageReading = { links: [], items: [], errors: [] };
const NO_PDF = 'the answer is not a PDF';
const LONGEST_NOTICE = 500;
const UNREAD_JSON = `${JSON_ADVICE}; give it a section with "json": {"items": "PATH"}, and each field a "json_path"`;

interface Compiled {
  readonly rules: readonly LinkRule[];
  readonly callbacks: ReadonlyMap<string, CompiledCallback>;
  readonly clean: (url: string) => string;
  readonly preset: PresetReader | undefined;
  readonly pdfMode: Settings['PDF_MODE'];
}

/** Only those that a visit can name, since the article reader is slow to load. */
async function compileCallbacks(definition: Definition, plan: CrawlPlan): Promise<Map<string, CompiledCallback>> {
  const { GENERATED_URLS = [], USE_SITEMAP, PAGINATED_LISTINGS } = definition.settings ?? {};
  const named = new Set([
    ...(plan.rules.length === 0 || definition.preset || PAGINATED_LISTINGS ? [ARTICLE_CALLBACK] : []),
    ...plan.rules.map((rule) => rule.callback ?? (USE_SITEMAP && ARTICLE_CALLBACK)),
    ...GENERATED_URLS.map((template) => template.callback),
    ...[...plan.callbacks.values()].map((callback) => callback.iterate?.follow.callback),
  ]);
  const used = [...plan.callbacks].filter(
    ([name, one]) => !readsJson(one) && (name !== ARTICLE_CALLBACK || named.has(name)),
  );
  return new Map(await Promise.all(used.map(async ([name, one]) => [name, await compileCallback(one)] as const)));
}

async function compileJsonCallbacks(
  definition: Definition,
  plan: CrawlPlan,
  rules: readonly LinkRule[],
): Promise<Map<string | null, JsonCallback>> {
  const compiled = new Map<string | null, JsonCallback>();
  for (const [name, one] of plan.callbacks) {
    if (!readsJson(one)) continue;
    compiled.set(name, await (await import('./json/json-callback.js')).compileJsonCallback(one, definition, rules));
  }
  return compiled;
}

function attempt(callback: CompiledCallback | undefined, page: ParsedPage, visit: Visit): Yield {
  if (!callback) return visit.callback === null ? {} : { errors: [`there is no callback named ${visit.callback}`] };
  try {
    return callback(page, visit.carried);
  } catch (error) {
    // The page's links are still good.
    return { errors: [detached(`not extracted: ${(error as Error).message}`)] };
  }
}

/** A product's page may be mostly links too, but has more to show for itself than a heading. */
function unlessListing(page: ParsedPage, found: Yield): PresetYield {
  const values = Object.values(found.own?.fields ?? {});
  const hasData = found.own?.isArticle === false && values.length > 1 && !values.some(isBlank);
  if (!found.items?.length || hasData || page.root.tree.isXml) return found;
  const why = listingReason(surveyPage(page).traits, false);
  return why === null ? found : { judgement: { type: 'listing', reason: `another page redirects here, and ${why}` } };
}

/** A static site serves one page as both /guide/ and /guide/index.html, and seldom says so. */
const folderBehind = (url: string): string | undefined => /^([^?]*\/)index\.\w+$/.exec(url)?.[1];

function readParsed(page: ParsedPage, visit: Visit, compiled: Compiled, scrutiny?: Scrutiny): PageReading {
  const { rules, callbacks, clean, preset } = compiled;
  const callback = callbacks.get(visit.callback === PRESET_CALLBACK ? ARTICLE_CALLBACK : (visit.callback ?? ''));
  const isDoubted = visit.isDoubted && visit.callback !== PRESET_CALLBACK;
  const extract = (): PresetYield => {
    const found = attempt(callback, page, visit);
    return isDoubted ? unlessListing(page, found) : found;
  };
  const found = preset ? preset.read(page, visit, extract) : extract();
  const { items = [], links: rowLinks = [], otherLinks = [], errors = [], own, judgement, feeds, pending } = found;
  const links = new Map<string, Link>();
  for (const link of rowLinks) if (!links.has(link.url)) links.set(link.url, link);
  if (visit.follow && !page.root.tree.isXml) takeLinks(rules, page.root, createAddressResolver(page, clean), links);
  for (const link of otherLinks) if (!links.has(link.url)) links.set(link.url, link);
  if (compiled.pdfMode && (visit.follow || items.length > 0)) {
    const choice = { rules, mode: compiled.pdfMode, takesAll: items.length > 0 || preset !== undefined };
    for (const link of pdfLinks(page, createAddressResolver(page, clean), choice)) {
      if (!links.has(link.url)) links.set(link.url, link);
    }
  }
  const canonical = (items.length > 0 && (declaredCanonical(page) ?? (preset && folderBehind(page.url)))) || undefined;
  const reading = {
    links: [...links.values()],
    items,
    errors: [...page.errors, ...errors],
    canonical,
    judgement,
    feeds,
    pending,
  };
  const blank = found.blank === undefined ? own && blankness(own) : (found.blank ?? undefined);
  if (!scrutiny || !(own || blank || scrutiny.isStart)) return reading;
  const { junk, signs, listing }: Examination = page.root.tree.isXml ? {} : examinePage(page, scrutiny.askedUrl, own);
  return { ...reading, junk, signs, listing, blank };
}

function blankness({ fields, isArticle }: OwnFields): string | undefined {
  const { url: _url, ...read } = fields;
  const names = Object.keys(read);
  if (names.length === 0) return isArticle ? NO_ARTICLE : undefined;
  return isBlank(read) ? `every field (${listed(names)}) is blank` : undefined;
}

/** A refusal may come as a line of plain text or JSON, where a file that was linked by mistake is longer. */
function readUnparsed({ body }: FetchedPage, visit: Visit, scrutiny?: Scrutiny): PageReading {
  const isJson = /^\s*(?:\{\s*["}]|\[\s*[[\]{"\d])/.test(body.toString('utf8', 0, LONGEST_NOTICE));
  const reading =
    isJson && (visit.callback !== null || scrutiny?.isStart) ? { ...NOTHING, errors: [UNREAD_JSON] } : NOTHING;
  if (!scrutiny || visit.callback === null || body.length > LONGEST_NOTICE) return reading;
  return { ...reading, blank: 'the answer is short, and is neither HTML nor XML' };
}

/** A wall that stands where JSON was expected is junk, as it would be in place of a page. */
function wallIn(fetched: FetchedPage, { askedUrl }: Scrutiny): PageReading | undefined {
  const page = /^\s*</.test(fetched.body.toString('utf8', 0, LONGEST_NOTICE)) ? parsePage(fetched) : null;
  const junk = page && !page.root.tree.isXml ? examinePage(page, askedUrl, undefined).junk : undefined;
  return junk === undefined ? undefined : { ...NOTHING, junk };
}

function startCallback(rules: readonly LinkRule[], url: string): string | null {
  if (rules.length === 0) return ARTICLE_CALLBACK;
  return rules.find((rule) => rule.visit.callback !== null && rule.matches(url))?.visit.callback ?? null;
}

/** As in ScrapAI: any rule's `deny` bars an entry, and a rule without a callback reads an article. */
function sitemapVisit(rules: readonly LinkRule[], url: string): Visit | null {
  if (rules.some((rule) => rule.denies(url))) return null;
  const choosing = rules.filter((rule) => !rule.onlyDenies);
  const owner = (choosing.length > 0 ? choosing : rules).find((rule) => rule.matches(url));
  return owner || rules.length === 0 ? { callback: owner?.visit.callback ?? ARTICLE_CALLBACK, follow: false } : null;
}

/** Of the rules that might take a link, one that extracts is preferred, since its place on a page is unknown. */
function linkVisit(rules: readonly LinkRule[], url: string): Visit | null {
  const matching = rules.filter((rule) => rule.matches(url));
  return (
    (matching.find(({ regions, visit }) => regions.length === 0 || visit.callback !== null) ?? matching[0])?.visit ??
    null
  );
}

/** Loads the article, Markdown and date libraries only for a definition that uses them. */
export async function createPageReader(definition: Definition): Promise<PageReader> {
  const plan = crawlPlan(definition);
  const rules = compileRules(plan.rules);
  const clean = urlCleanerOf(definition);
  const preset =
    definition.preset && new (await import('./preset/preset-reader.js')).PresetReader(definition, rules, clean);
  const pdfMode = definition.settings?.PDF_MODE;
  const asPdf = (url: string): Visit | null => {
    const visit = pdfVisit(url, pdfMode);
    return visit && !rules.some((rule) => rule.denies(url)) ? visit : null;
  };
  const compiled = { rules, clean, preset, pdfMode, callbacks: await compileCallbacks(definition, plan) };
  const jsonCallbacks = await compileJsonCallbacks(definition, plan, rules);
  const byAddress = (url: string): Visit | null => {
    if (preset) return linkVisit(rules, url) ?? preset.rules.visitForEntry(url);
    return definition.settings?.USE_SITEMAP || rules.length === 0 ? sitemapVisit(rules, url) : linkVisit(rules, url);
  };
  return {
    visitForStartUrl: (url) =>
      asPdf(url) ?? {
        callback: preset ? (linkVisit(rules, url) ?? FOLLOWED).callback : startCallback(rules, url),
        follow: true,
      },
    visitForSitemapEntry: (url) => asPdf(url) ?? (preset ? byAddress(clean(url)) : sitemapVisit(rules, clean(url))),
    visitForRedirect: (redirect) => redirectVisit(redirect, { rules, visitFor: (url) => byAddress(clean(url)) }),
    read(fetched, visit, scrutiny) {
      if (fetched.pdf) return readPdf(fetched.url, fetched.pdf, visit);
      if (visit.callback === PDF_CALLBACK) return { ...NOTHING, errors: [NO_PDF], blank: NO_PDF };
      const readJson = jsonCallbacks.get(visit.callback);
      if (readJson) {
        const wall = scrutiny && !definition.settings?.KEEP_JUNK ? wallIn(fetched, scrutiny) : undefined;
        return wall ?? readJson(fetched, visit);
      }
      const page = parsePage(fetched);
      return page ? readParsed(page, visit, compiled, scrutiny) : readUnparsed(fetched, visit, scrutiny);
    },
  };
}
