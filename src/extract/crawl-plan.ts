// The several ways in which a definition can say the same thing, brought to one.
import type { Callback, Definition, Directive, Rule, Section } from '../model/definition.js';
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

const PRESET_FIELDS: Directives = Object.fromEntries(
  ['canonical_url', 'language', 'modified_date', 'tags'].map((name) => [name, { from: name }]),
);

const isEmpty = (directives: Directives | undefined): boolean => Object.keys(directives ?? {}).length === 0;

function selectorsOf({ extract }: Section): Directives {
  const entries = typeof extract === 'object' ? Object.entries(extract) : [];
  return Object.fromEntries(entries.filter((entry): entry is [string, Directive] => entry[1] !== 'auto'));
}

function usesArticle({ extract }: Section): boolean {
  return extract === 'auto' || Object.values(extract ?? {}).includes('auto');
}

function articlePlan({ settings = {}, preset }: Definition, overrides: Directives): CallbackPlan {
  const custom = Object.entries(settings.CUSTOM_SELECTORS ?? {}).map(([field, css]) => [field, { css, to_text: true }]);
  const fields = isEmpty(settings.FIELDS) ? settings.FIELD_EXTRACT : settings.FIELDS;
  const extract: Directives = { ...Object.fromEntries(custom), ...fields, ...overrides };
  const selectorsOnly = settings.EXTRACTOR_ORDER?.join() === 'custom' && !isEmpty(extract);
  return { extract: { ...(preset && PRESET_FIELDS), ...extract }, article: selectorsOnly ? 'metadata' : 'whole' };
}

/** Beside the preset, a rule that names no pages and no fields of its own only takes pages away from it. */
function asPresetRule(rule: Rule): Rule {
  const isBare = !rule.allow?.length && !rule.restrict_css?.length && !rule.restrict_xpaths?.length;
  return isBare && (rule.callback ?? ARTICLE_CALLBACK) === ARTICLE_CALLBACK ? { ...rule, allow: ['(?!)'] } : rule;
}

export function crawlPlan(definition: Definition): CrawlPlan {
  const { rules = [], sections = [], callbacks = {}, preset } = definition;
  // In ScrapAI, the one section that may mix "auto" with selectors sets them for every article of the spider.
  const [mixed, ...otherMixed] = sections.filter((section) => usesArticle(section) && !isEmpty(selectorsOf(section)));
  const shared = mixed && otherMixed.length === 0 ? selectorsOf(mixed) : {};
  const plans = new Map<string, CallbackPlan>([
    [ARTICLE_CALLBACK, articlePlan(definition, shared)],
    ...Object.entries(callbacks),
  ]);
  const sectionRules = sections.map((section, index): Rule => {
    const { match, extract, json, ...scope } = section;
    const rule = { ...scope, allow: match };
    const selectors = selectorsOf(section);
    if (isEmpty(selectors) && !json) return usesArticle(section) ? { ...rule, callback: ARTICLE_CALLBACK } : rule;
    const callback = `parse_section_${index + 1}`;
    plans.set(callback, usesArticle(section) ? articlePlan(definition, selectors) : { extract: selectors, json });
    return { ...rule, callback };
  });
  const all = [...rules, ...sectionRules];
  return { rules: preset ? all.map(asPresetRule) : all, callbacks: plans };
}
