import { Readability } from '@mozilla/readability';
import JSDOMParser from '@mozilla/readability/JSDOMParser.js';
import type { PageNode } from '../../markup/page-tree.js';
import { parseMarkup } from '../../markup/parse-markup.js';
import { alongAxis } from '../../markup/selectors/axes.js';
import { compileCss } from '../../markup/selectors/css.js';
import { isElement } from '../../markup/selectors/css-positions.js';
import { detached } from '../detached.js';
import { createLinkResolver } from '../links/link-resolver.js';
import type { ParsedPage } from '../parse-page.js';
import { furnitureTest, isQuotedPost, isTextless } from './furniture.js';
import { leftovers } from './leftovers.js';
import { type Metadata, readMetadata } from './metadata.js';
import { plainText } from './plain-text.js';
import { type AttributePicker, simplifiedHtml } from './simplified-html.js';
import { measureText } from './text-measure.js';

export interface Article extends Metadata {
  /** Paragraphs with a blank line between them. Empty where the page has none. */
  readonly text: string;
  /** The same as markup, with absolute links and images, for `toMarkdown`. It is not sanitised for display. */
  readonly html: string;
}

// Past this, Readability's DOM would not fit a spider's memory, and the page less its furniture stands as the article.
const MAX_RANKED_NODES = 15_000;
const MAX_TEXT = 2_000_000;
const SHORT_PAGE = 1000;

const findArticles = compileCss('article');
const findMains = compileCss('main, [role=main]');
const findHeadlines = compileCss('h1');

const RANKING_ATTRIBUTES = new Set(['class', 'id', 'role', 'href', 'alt', 'colspan', 'rowspan']);

const forRanking: AttributePicker = (element) => {
  // Readability would take a quoted post's wrapper, by its name, for a row of sharing buttons.
  if (alongAxis(element, 'child', isQuotedPost, 1).length > 0 && alongAxis(element, 'child', isElement, 4).length < 4)
    return [];
  const kept = element.attributes.filter(({ name }) => RANKING_ATTRIBUTES.has(name));
  const source = element.name === 'img' && (element.attribute('data-src') ?? element.attribute('src'));
  const image = source && !source.startsWith('data:') ? [{ name: 'src', value: source }] : [];
  return [...kept, ...image].map(({ name, value }) => [name, value ?? '']);
};

function forReading(page: ParsedPage): AttributePicker {
  const resolve = createLinkResolver(page);
  return (element) =>
    ['href', 'src', 'alt'].flatMap((name): [string, string][] => {
      const written = element.attribute(name);
      const value = written && name !== 'alt' ? resolve(written) : written;
      return value ? [[name, value]] : [];
    });
}

/** The only <article>, or else the only <main>, if the headline is in it. */
function declaredPart(root: PageNode): PageNode | undefined {
  const [only] = [findArticles(root), findMains(root)].find((found) => found.length === 1) ?? [];
  const [headline] = only ? findHeadlines(only) : [];
  return only && headline && only.text().trim() !== headline.text().trim() ? only : undefined;
}

function mainPart(html: string): PageNode {
  const { root } = parseMarkup(`<body>${html}`);
  if (root.end > MAX_RANKED_NODES) return declaredPart(root) ?? root;
  // Readability weighs text, so on a page with little of it any sidebar can win.
  const declared = root.text().replace(/\s+/g, ' ').length < SHORT_PAGE ? declaredPart(root) : undefined;
  if (declared) return declared;
  const document = new JSDOMParser().parse(`<html><head></head><body>${html}</body></html>`);
  return parseMarkup(new Readability(document, { disableJSONLD: true }).parse()?.content ?? '').root;
}

/**
 * Drops what the markup calls furniture, lets Readability choose among the rest, then drops stray lines.
 * Throws for a page with too much text.
 */
export function readArticle(page: ParsedPage): Article {
  if (measureText(page.root, isTextless).all(page.root) > MAX_TEXT) {
    throw new Error(`more than ${MAX_TEXT} characters of text is too much for an article`);
  }
  const metadata = readMetadata(page);
  let main = mainPart(simplifiedHtml(page.root, furnitureTest(page.root), forRanking));
  if (!main.text().trim()) main = mainPart(simplifiedHtml(page.root, isTextless, forRanking));
  const dropped = leftovers(main, metadata.title ?? '');
  return {
    ...metadata,
    text: detached(plainText(main, dropped)),
    html: detached(simplifiedHtml(main, (node) => dropped.has(node), forReading(page))),
  };
}
