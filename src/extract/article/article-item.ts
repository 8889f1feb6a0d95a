import type { Directive, Json } from '../../model/definition.js';
import { compileFields } from '../fields/directives.js';
import { ItemBudget } from '../fields/item-budget.js';
import { isEmptyValue } from '../fields/processors.js';
import type { Fields } from '../page-reader.js';
import type { ParsedPage } from '../parse-page.js';
import { type Metadata, readMetadata } from './metadata.js';
import type { Article } from './read-article.js';

type Computed = Partial<Article> & Metadata;

/** By their names for `from`, apart from `markdown`. */
const COMPUTED: Readonly<Record<string, (article: Computed) => Json | undefined>> = {
  title: (article) => article.title,
  author: (article) => article.author,
  description: (article) => article.description(),
  content: (article) => article.text,
  clean_html: (article) => article.html?.(),
  published_date: (article) => article.publishedDate,
  modified_date: (article) => article.modifiedDate(),
  top_image: (article) => article.topImage(),
  site_name: (article) => article.siteName(),
  canonical_url: (article) => article.canonicalUrl(),
  language: (article) => article.language,
  tags: (article) => article.tags(),
};

function computedValue(article: Computed, name: string, toMarkdown?: (html: string) => string): Json {
  if (name === 'markdown') return article.text && article.html && toMarkdown ? toMarkdown(article.html()) : null;
  return Object.hasOwn(COMPUTED, name) ? (COMPUTED[name]?.(article) ?? null) : null;
}

/** The item of `parse_article`: the automatic fields under the selected ones. Null where both find nothing. */
export async function compileArticleItem(
  directives: Record<string, Directive>,
  extent: 'whole' | 'metadata',
): Promise<(page: ParsedPage) => Fields | null> {
  const wantsMarkdown = Object.values(directives).some(({ from }) => from === 'markdown');
  const [readFields, reader, markdown] = await Promise.all([
    compileFields(directives),
    extent === 'whole' ? import('./read-article.js') : undefined,
    wantsMarkdown ? import('./markdown.js') : undefined,
  ]);
  return (page) => {
    const article: Computed = reader ? reader.readArticle(page) : { ...readMetadata(page), title: null };
    const { title, text = null, author, publishedDate } = article;
    const automatic: Fields = { title, content: text || null, author, published_date: publishedDate };
    const selected = Object.entries(
      readFields(page.root, {
        budget: new ItemBudget(),
        computed: (name) => computedValue(article, name, markdown?.toMarkdown),
      }),
    );
    const found = selected.some(([name, value]) => !directives[name]?.from && !isEmptyValue(value));
    if (reader && !text && !found) return null;
    const overriding = selected.filter(([name, value]) => !(isEmptyValue(value) && Object.hasOwn(automatic, name)));
    return { ...automatic, ...Object.fromEntries(overriding) };
  };
}
