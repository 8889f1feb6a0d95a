import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { detached } from '../detached.js';
import { outerHtml } from '../html/outer-html.js';
import { parseMarkup } from '../html/parse-markup.js';
import type { ParsedPage } from '../html/parse-page.js';
import { authorsOf, type Metadata, readMetadata } from './metadata.js';
import { plainText } from './plain-text.js';

export interface Article extends Metadata {
  /** Empty where the page has none. */
  readonly text: string;
  readonly html: string;
}

export function readArticle(page: ParsedPage): Article {
  const metadata = readMetadata(page);
  const found = new Readability(parseHTML(outerHtml(page.root)).document).parse();
  const { root } = parseMarkup(found?.content ?? '');
  return {
    ...metadata,
    author: metadata.author ?? authorsOf([found?.byline]),
    text: detached(plainText(root)),
    html: outerHtml(root),
  };
}
