import { compileCss } from '../markup/selectors/css.js';
import type { Iterate, Json } from '../model/definition.js';
import { compilePattern } from '../text/pattern.js';
import type { CallbackPlan } from './crawl-plan.js';
import { compileDirective, compileFields, type FieldSource } from './fields/directives.js';
import { ItemBudget } from './fields/item-budget.js';
import type { OwnFields } from './junk/evidence.js';
import { createLinkResolver, withoutFragment } from './links/link-resolver.js';
import type { Fields, Link } from './page-reader.js';
import type { ParsedPage } from './parse-page.js';

export interface Yield {
  readonly items?: readonly Fields[];
  readonly links?: readonly Link[];
  readonly errors?: readonly string[];
  /** From a callback that gives items. */
  readonly own?: OwnFields;
}

export type CompiledCallback = (page: ParsedPage, carried: Fields | undefined) => Yield;

export const NO_ARTICLE = 'no article text was found';

const withoutArticle = (): FieldSource => ({ budget: new ItemBudget(), computed: (): Json => null });

async function compileListing({ extract = {} }: CallbackPlan, iterate: Iterate): Promise<CompiledCallback> {
  const findRows = compileCss(iterate.selector);
  const [readRow, readHref] = await Promise.all([compileFields(extract), compileDirective(iterate.follow.url)]);
  const patterns = Object.entries(iterate.url_context ?? {}).map(
    ([name, { regex }]) => [name, compilePattern(regex)] as const,
  );
  return (page, carried) => {
    const context = Object.fromEntries(patterns.map(([name, pattern]) => [name, pattern.exec(page.url)?.[1] ?? null]));
    const resolve = createLinkResolver(page);
    const source = withoutArticle();
    const links = findRows(page.root).flatMap((row): Link[] => {
      const href = readHref(row, source);
      const url = href && typeof href === 'string' ? resolve(href) : null;
      if (!url) return [];
      const fields = { ...carried, ...readRow(row, source), ...context };
      return [
        { url: withoutFragment(url), visit: { callback: iterate.follow.callback, follow: false, carried: fields } },
      ];
    });
    return { links };
  };
}

export async function compileCallback(plan: CallbackPlan): Promise<CompiledCallback> {
  if (plan.iterate) return compileListing(plan, plan.iterate);
  const { extract = {} } = plan;
  if (plan.article) {
    const { compileArticleItem } = await import('./article/article-item.js');
    const readItem = await compileArticleItem(extract, plan.article);
    return (page, carried) => {
      const item = readItem(page);
      const own = { fields: item ?? {}, isArticle: true };
      return item ? { items: [{ ...carried, ...item }], own } : { errors: [NO_ARTICLE], own };
    };
  }
  if (Object.keys(extract).length === 0) return () => ({});
  const readFields = await compileFields(extract);
  return (page, carried) => {
    const fields = readFields(page.root, withoutArticle());
    return { items: [{ ...carried, ...fields }], own: { fields, isArticle: false } };
  };
}
