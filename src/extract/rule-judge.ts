// Says which rule takes a URL, or why none does. A crawl needs only the outcome; a person needs the reason.
import type { Definition, Rule } from '../model/definition.js';
import type { UrlVerdict } from '../model/url-test.js';
import { crawlPlan } from './crawl-plan.js';
import { urlCleanerOf } from './links/clean-url.js';
import { createAddressResolver, withoutFragment } from './links/link-resolver.js';
import { compileRules, compileUrlPattern, FILE_URL, type LinkRule, takeLinks } from './links/link-rules.js';
import type { FetchedPage, Link } from './page-reader.js';
import { parsePage } from './parse-page.js';

interface NamedRule extends LinkRule {
  readonly name: string;
  readonly written: Rule;
}

export interface JudgedLink {
  readonly url: string;
  /** The rule that takes it from this page, or else the reason. */
  readonly rule: string | null;
  readonly reason: string | null;
}

export function unwanted(reason: string): UrlVerdict {
  return { wanted: false, rule: null, callback: null, follow: false, reason };
}

export class RuleJudge {
  /** Spells a URL as the rules see it. */
  readonly clean: (url: string) => string;
  readonly #rules: readonly NamedRule[];

  constructor(definition: Definition) {
    this.clean = urlCleanerOf(definition);
    const ownRules = definition.rules?.length ?? 0;
    this.#rules = crawlPlan(definition)
      .rules.flatMap((written, index) => {
        const name = index < ownRules ? `rules[${index}]` : `sections[${index - ownRules}]`;
        return compileRules([written]).map((rule) => ({ ...rule, name, written }));
      })
      .sort((left, right) => (right.written.priority ?? 0) - (left.written.priority ?? 0));
  }

  /** For a link whose place on a page is unknown: of the rules that might get it, one that extracts is preferred. */
  asLink(link: string): UrlVerdict {
    const url = this.clean(link);
    const matching = this.#rules.filter((rule) => rule.matches(url));
    const owner = matching.find((rule) => rule.regions.length === 0 || rule.visit.callback !== null) ?? matching[0];
    if (!owner) return unwanted(this.#whyNoRule(url));
    if (FILE_URL.test(url)) return unwanted('its extension is that of a file, not a page');
    return { wanted: true, rule: owner.name, callback: owner.visit.callback, follow: owner.visit.follow, reason: null };
  }

  /** The first rule that matches and has this callback. */
  ruleGiving(callback: string | null, url: string): string | null {
    const gives = (rule: NamedRule): boolean => rule.visit.callback === callback && rule.matches(url);
    return callback === null ? null : (this.#rules.find(gives)?.name ?? null);
  }

  /** Every web link of a page, each once, in the page's order. */
  linksOn(fetched: FetchedPage): JudgedLink[] {
    const page = parsePage(fetched);
    if (!page || page.root.tree.isXml) return [];
    const resolve = createAddressResolver(page, this.clean);
    const taken = new Map<string, Link>();
    takeLinks(this.#rules, page.root, resolve, taken);
    const tags = new Set(['a', 'area', ...this.#rules.flatMap((rule) => rule.tags)]);
    const links = new Map<string, JudgedLink>();
    for (const node of page.root.tree.nodes) {
      const href = tags.has(node.name) ? node.attribute('href') : undefined;
      const written = href === undefined ? null : resolve(href);
      const url = written && withoutFragment(written);
      if (!written || !url || links.has(url)) continue;
      const rule = this.#rules.find(({ visit }) => visit === taken.get(url)?.visit)?.name ?? null;
      links.set(url, { url, rule, reason: rule === null ? this.#whyNotTaken(written) : null });
    }
    return [...links.values()];
  }

  denial(url: string): string | null {
    const rule = this.#rules.find((one) => one.denies(url));
    return rule ? deniedBy(rule, url) : null;
  }

  #whyNotTaken(url: string): string {
    const { rule, reason } = this.asLink(url);
    return reason ?? `${rule} matches it, but takes links only from other parts of the page`;
  }

  #whyNoRule(url: string): string {
    if (this.#rules.length === 0) return 'the spider has no rules, so it follows no links';
    const allows = ({ written: { allow = [] } }: NamedRule): boolean =>
      allow.length === 0 || allow.some((pattern) => compileUrlPattern(pattern).test(url));
    const denier = this.#rules.find((rule) => rule.denies(url) && allows(rule));
    return denier ? deniedBy(denier, url) : 'no rule matches it';
  }
}

function deniedBy({ name, written }: NamedRule, url: string): string {
  return `denied by ${name}.deny[${written.deny?.findIndex((pattern) => compileUrlPattern(pattern).test(url))}]`;
}
