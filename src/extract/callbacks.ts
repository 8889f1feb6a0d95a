import { compileCss } from '../markup/selectors/css.js';
import type { Iterate } from '../model/definition.js';
import { isAjax } from '../spiders/field-kinds.js';
import { compilePattern } from '../text/pattern.js';
import type { CallbackPlan } from './crawl-plan.js';
import { compileDirective, compileFields } from './fields/directives.js';
import { withoutArticle } from './fields/field-source.js';
import type { OwnFields } from './junk/evidence.js';
import { createLinkResolver, withoutFragment } from './links/link-resolver.js';
import type { Fields, Link, PendingField } from './page-reader.js';
import type { ParsedPage } from './parse-page.js';

export interface Yield {
  readonly items?: readonly Fields[];
  readonly links?: readonly Link[];
  readonly errors?: readonly string[];
  /** From a callback that gives items. */
  readonly own?: OwnFields;
  readonly pending?: readonly PendingField[];
}

export type CompiledCallback = (page: ParsedPage, carried: Fields | undefined) => Yield;

export const NO_ARTICLE = 'no article text was found';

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

async function compileItem(plan: CallbackPlan): Promise<CompiledCallback> {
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

export async function compileCallback(plan: CallbackPlan): Promise<CompiledCallback> {
  if (plan.iterate) return compileListing(plan, plan.iterate);
  const readItem = await compileItem(plan);
  const asking = Object.entries(plan.extract ?? {}).filter(([, directive]) => isAjax(directive));
  if (asking.length === 0) return readItem;
  const { compileAjaxField } = await import('./ajax/ajax-field.js');
  const fields = await Promise.all(asking.map(([name, directive]) => compileAjaxField(name, directive)));
  return (page, carried) => {
    const found = readItem(page, carried);
    return found.items ? { ...found, pending: fields.map((begin) => begin(page)) } : found;
  };
}
