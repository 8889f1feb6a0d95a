import { MIMEType } from 'node:util';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import type { PageContent } from '../../dataset/pages/page-content.js';
import { toMarkdown } from '../../extract/article/markdown.js';
import { isTextless } from '../../extract/article/marks.js';
import { plainText } from '../../extract/article/plain-text.js';
import { readArticle } from '../../extract/article/read-article.js';
import { simplifiedHtml } from '../../extract/article/simplified-html.js';
import { pageEncoding } from '../../extract/page-encoding.js';
import type { FetchedPage } from '../../extract/page-reader.js';
import { type ParsedPage, parsePage } from '../../extract/parse-page.js';
import { fileNameOf } from '../../extract/pdf/pdf-pages.js';
import { primaryLanguage } from '../../text/language.js';

const PLAIN_TYPE = /^text\/(?:plain|(?:x-)?markdown)\s*(?:;|$)/i;
const MAX_PLAIN_BYTES = 2_000_000;

function readMarkup(page: ParsedPage): PageContent {
  const { title, text, html, language } = readArticle(page);
  const about = { title, language: primaryLanguage(language ?? '') };
  if (text !== '') return { ...about, text, markdown: toMarkdown(html()) };
  // A page of nothing but links or headings has no article, and is still worth finding.
  const whole = simplifiedHtml(page.root, isTextless, () => []);
  return { ...about, text: plainText(page.root, isTextless), markdown: toMarkdown(whole) };
}

function readPlain({ contentType = '', body, defaultEncoding }: FetchedPage): PageContent {
  if (!PLAIN_TYPE.test(contentType))
    throw new Error(`not a web page or text, but ${contentType || 'of no stated type'}`);
  if (body.length > MAX_PLAIN_BYTES)
    throw new Error(`more than ${MAX_PLAIN_BYTES} bytes of text is too much for a page`);
  const charset = new MIMEType(contentType).params.get('charset');
  const text = new TextDecoder(pageEncoding(body, charset, defaultEncoding)).decode(body).trim();
  return { title: /^#+ +(.+)/.exec(text)?.[1] ?? null, text, markdown: text, language: null };
}

/** A page's title, cleaned text and Markdown. It throws rather than let an empty page replace a stored one. */
export function readContent(fetched: FetchedPage): PageContent {
  if (fetched.pdf) {
    const { text, fault = 'PDF_MODE is links_only, so the PDF was not read' } = fetched.pdf;
    if (text === null) throw new Error(fault);
    return { title: fileNameOf(fetched.url), text, markdown: text, language: null };
  }
  const page = parsePage(fetched);
  const content = page ? readMarkup(page) : readPlain(fetched);
  if (content.text === '') throw new Error('the page has no text; if scripts draw it, use a browser spider');
  return content;
}
