import { canonicalUrl } from '../../extract/canonical-url.js';
import { crawlPlan } from '../../extract/crawl-plan.js';
import { compileRules } from '../../extract/links/link-rules.js';
import type { PageReader } from '../../extract/page-reader.js';
import { PresetRules } from '../../extract/preset/preset-rules.js';
import { RuleJudge, unwanted } from '../../extract/rule-judge.js';
import { type Definition, PDF_CALLBACK, type UrlTemplate } from '../../model/definition.js';
import type { UrlVerdict } from '../../model/url-test.js';
import { literalPattern } from '../../text/literal-pattern.js';
import { Bounds } from '../frontier/bounds.js';

/** Whether the template's fixed parts are all there, in order. */
function fitsTemplate({ template }: UrlTemplate, url: string): boolean {
  const parts = template.split(/\{[^}]*\}/).map(literalPattern);
  return new RegExp(`^${parts.join('.+?')}$`).test(url);
}

/** What a crawl would do with a URL, by the way in which it would most likely come upon it. */
export class UrlJudge {
  readonly rules: RuleJudge;
  readonly bounds: Bounds;
  readonly #definition: Definition;
  readonly #reader: PageReader;
  readonly #preset: PresetRules | undefined;

  constructor(definition: Definition, reader: PageReader) {
    this.rules = new RuleJudge(definition);
    this.#definition = definition;
    this.#reader = reader;
    this.#preset = definition.preset && new PresetRules(definition, compileRules(crawlPlan(definition).rules));
    this.bounds = new Bounds(definition);
  }

  isStartUrl(url: string): boolean {
    return (this.#definition.start_urls ?? []).some((start) => canonicalUrl(start) === canonicalUrl(url));
  }

  asStartUrl(url: string, name = 'start_urls'): UrlVerdict {
    const { offsite: _, ...visit } = this.#reader.visitForStartUrl(url);
    const rule = this.rules.ruleGiving(visit.callback, url);
    return { wanted: true, rule: rule === null ? name : `${name} and ${rule}`, ...visit, reason: null };
  }

  verdictOn(url: string, fragment = ''): UrlVerdict {
    const { GENERATED_URLS = [], USE_SITEMAP } = this.#definition.settings ?? {};
    const exclusion = this.bounds.exclusionOf(new URL(url));
    if (exclusion !== null) return unwanted(exclusion);
    if (this.isStartUrl(url)) {
      return { ...this.asStartUrl(url), ...(USE_SITEMAP && { rule: 'start_urls', callback: null }) };
    }
    if (this.#definition.extraUrls?.some((extra) => canonicalUrl(extra) === canonicalUrl(url))) {
      return this.asStartUrl(url, 'extraUrls');
    }
    const index = GENERATED_URLS.findIndex((template) => fitsTemplate(template, url));
    const template = GENERATED_URLS[index];
    if (template) {
      const rule = `GENERATED_URLS[${index}]`;
      const { callback, follow } = template;
      if (callback === undefined) return { ...this.asStartUrl(url, rule), follow: follow ?? true };
      return { wanted: true, rule, callback, follow: follow ?? false, reason: null };
    }
    const { callback, offsite } = this.#reader.visitForStartUrl(url);
    const asPdf = callback === PDF_CALLBACK && {
      wanted: true,
      rule: 'PDF_MODE',
      callback,
      follow: false,
      reason: null,
    };
    const verdict = asPdf || (USE_SITEMAP ? this.asSitemapEntry(url) : this.#asLink(url, fragment));
    const objection = this.bounds.objectionTo(new URL(url), undefined, offsite);
    return objection === null ? verdict : { ...verdict, wanted: false, reason: objection };
  }

  asSitemapEntry(url: string): UrlVerdict {
    const visit = this.#reader.visitForSitemapEntry(url);
    if (!visit) return unwanted(this.rules.denial(url) ?? 'no rule matches it');
    return {
      wanted: true,
      rule: this.rules.ruleGiving(visit.callback, url) ?? this.sitemapRule,
      callback: visit.callback,
      follow: visit.follow,
      reason: null,
    };
  }

  /** What makes a crawl read a sitemap. */
  get sitemapRule(): string {
    return this.#preset ? 'preset' : 'USE_SITEMAP';
  }

  /** Why the preset did not take a link from a page, or null for a spider without it. */
  presetReason(url: string): string | null {
    const visit = this.#preset?.visitFor(url, { place: 'menu', isOnListing: false });
    return typeof visit === 'string' ? (this.rules.denial(url) ?? visit) : null;
  }

  #asLink(url: string, fragment: string): UrlVerdict {
    const own = this.rules.asLink(url + fragment);
    if (own.wanted || !this.#preset) return own;
    const visit = this.#preset.visitFor(url, { place: 'list', isOnListing: true });
    if (typeof visit === 'string') return unwanted(this.rules.denial(url) ?? visit);
    return { wanted: true, rule: 'preset', ...visit, reason: null };
  }
}
