import type { PreviewedSite } from '../../app/definitions/preview-site.js';
import type { PreviewedArticle, PreviewedSource } from '../../model/site-preview.js';
import { counted, grouped, shortened } from '../../text/wording.js';

const MOST_ARTICLES = 5;
const LONGEST_TITLE = 100;

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function sourceLine({ url, entries, error }: PreviewedSource): string {
  return `${url}: ${error ?? (entries === null ? 'not read yet' : `${grouped(entries)} ${entries === 1 ? 'entry' : 'entries'}`)}`;
}

function articleLines({ url, title, author, publishedDate, characters }: PreviewedArticle): string[] {
  const facts = [publishedDate?.slice(0, 10) ?? 'no date', author ?? 'no author', counted(characters, 'character')];
  return [shortened(title ?? 'no title', LONGEST_TITLE), ...indented([url, facts.join(', ')])];
}

export function previewLines({ url, sources, articles, passedOver, read, unread }: PreviewedSite): string[] {
  const section = (heading: string, lines: readonly string[]): string[] => [
    '',
    heading,
    ...indented(lines.length > 0 ? lines : ['none']),
  ];
  const more = articles.length - MOST_ARTICLES;
  return [
    `${url}: ${counted(articles.length, 'article')} in ${counted(read, 'page')}${unread > 0 ? `; a crawl would go on to ${grouped(unread)} more at least` : ''}`,
    ...section('Feeds and sitemaps', sources.map(sourceLine)),
    ...section('Articles', [
      ...articles.slice(0, MOST_ARTICLES).flatMap(articleLines),
      ...(more > 0 ? [`and ${grouped(more)} more`] : []),
    ]),
    ...section(
      'Passed over',
      passedOver.flatMap(({ count, reason, urls }) => [`${grouped(count)} × ${reason}`, ...indented(urls)]),
    ),
    '',
  ];
}
