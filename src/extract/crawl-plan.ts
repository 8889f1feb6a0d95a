// The several ways in which a definition can say the same thing, brought to one.
import type { Callback, Definition, Directive, Rule, Section, Settings } from '../model/definition.js';
import { ARTICLE_CALLBACK } from '../model/definition.js';

export interface CallbackPlan extends Callback {
  /** Set where the article's own fields lie under those of `extract`: all of them, or only its metadata. */
  readonly article?: 'whole' | 'metadata';
}

export interface CrawlPlan {
  readonly rules: readonly Rule[];
  readonly callbacks: ReadonlyMap<string, CallbackPlan>;
}

type Directives = Record<string, Directive>;

const isEmpty = (directives: Directives | undefined): boolean => Object.keys(directives ?? {}).length === 0;

function selectorsOf({ extract }: Section): Directives {
  const entries = typeof extract === 'object' ? Object.entries(extract) : [];
  return Object.fromEntries(entries.filter((entry): entry is [string, Directive] => entry[1] !== 'auto'));
}

function usesArticle({ extract }: Section): boolean {
  return extract === 'auto' || Object.values(extract ?? {}).includes('auto');
}

function articlePlan(settings: Settings, overrides: Directives): CallbackPlan {
  const custom = Object.entries(settings.CUSTOM_SELECTORS ?? {}).map(([field, css]) => [field, { css, to_text: true }]);
  const fields = isEmpty(settings.FIELDS) ? settings.FIELD_EXTRACT : settings.FIELDS;
  const extract: Directives = { ...Object.fromEntries(custom), ...fields, ...overrides };
  const selectorsOnly = settings.EXTRACTOR_ORDER?.join() === 'custom' && !isEmpty(extract);
  return { extract, article: selectorsOnly ? 'metadata' : 'whole' };
}

export function crawlPlan({ rules = [], sections = [], callbacks = {}, settings = {} }: Definition): CrawlPlan {
  // In ScrapAI, the one section that may mix "auto" with selectors sets them for every article of the spider.
  const [mixed, ...otherMixed] = sections.filter((section) => usesArticle(section) && !isEmpty(selectorsOf(section)));
  const shared = mixed && otherMixed.length === 0 ? selectorsOf(mixed) : {};
  const plans = new Map<string, CallbackPlan>([
    [ARTICLE_CALLBACK, articlePlan(settings, shared)],
    ...Object.entries(callbacks),
  ]);
  const sectionRules = sections.map((section, index): Rule => {
    const { match, extract, ...scope } = section;
    const rule = { ...scope, allow: match };
    const selectors = selectorsOf(section);
    if (isEmpty(selectors)) return usesArticle(section) ? { ...rule, callback: ARTICLE_CALLBACK } : rule;
    const callback = `parse_section_${index + 1}`;
    plans.set(callback, usesArticle(section) ? articlePlan(settings, selectors) : { extract: selectors });
    return { ...rule, callback };
  });
  return { rules: [...rules, ...sectionRules], callbacks: plans };
}
