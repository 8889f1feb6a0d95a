import type { VNode } from 'preact';
import type { PassedOver, PreviewedArticle, PreviewedSource, SitePreviewReply } from '../../../model/site-preview.js';
import { counted, grouped, shortened } from '../../../text/wording.js';
import { Card } from '../../parts/card.js';
import { Empty, Notice } from '../../parts/notices.js';
import { type Column, PagedTable, Table } from '../../parts/table.js';
import { WebLink } from '../../parts/web-link.js';

const ARTICLES: Column<PreviewedArticle>[] = [
  {
    title: 'Article',
    kind: 'text',
    cell: ({ title, url }) => (
      <>
        <div>{shortened(title ?? 'No title', 200)}</div>
        <WebLink url={url} />
      </>
    ),
  },
  { title: 'Date', cell: ({ publishedDate }) => publishedDate?.slice(0, 10) ?? 'none' },
  { title: 'Author', cell: ({ author }) => shortened(author ?? 'none', 40) },
  { title: 'Characters', kind: 'number', cell: ({ characters }) => characters },
];
const SOURCES: Column<PreviewedSource>[] = [
  { title: 'Address', kind: 'text', cell: ({ url }) => <WebLink url={url} /> },
  {
    title: 'Gave',
    kind: 'text',
    cell: ({ entries, error }) =>
      error ?? (entries === null ? 'Not read yet' : `${grouped(entries)} ${entries === 1 ? 'entry' : 'entries'}`),
  },
];
const PASSED_OVER: Column<PassedOver>[] = [
  { title: 'Why', kind: 'text', cell: ({ reason }) => reason },
  { title: 'Pages', kind: 'number', cell: ({ count }) => count },
  {
    title: 'Such as',
    kind: 'text',
    cell: ({ urls }) =>
      urls.map((url) => (
        <div key={url}>
          <WebLink url={url} />
        </div>
      )),
  },
];

export function SitePreview({ preview }: { preview: SitePreviewReply }): VNode {
  const { url, name, isTaken, articles, sources, passedOver, read, unread } = preview;
  const more = unread > 0 ? ` A crawl would go on to ${grouped(unread)} more at least.` : '';
  return (
    <>
      <Notice
        tone={articles.length > 0 ? 'good' : 'warn'}
        title={`${articles.length > 0 ? counted(articles.length, 'article') : 'No article'} in ${counted(read, 'page')} of ${url}`}
      >
        {articles.length === 0 && 'The pages that were passed over say why. '}Nothing has been added yet.{more}
      </Notice>
      {isTaken && (
        <Notice tone="warn" title={`The project already has a spider ${name}`}>
          To add this site beside it, give it another name.
        </Notice>
      )}
      {articles.length > 0 && (
        <Card title="Articles">
          <PagedTable columns={ARTICLES} rows={articles} size={10} keyOf={(article) => article.url} />
        </Card>
      )}
      <Card title="Feeds and sitemaps">
        {sources.length > 0 ? (
          <Table columns={SOURCES} rows={sources} keyOf={(each) => each.url} />
        ) : (
          <Empty title="None was found">A crawl follows the site’s links.</Empty>
        )}
      </Card>
      {passedOver.length > 0 && (
        <Card title="Passed over">
          <Table columns={PASSED_OVER} rows={passedOver} keyOf={({ reason }) => reason} />
        </Card>
      )}
    </>
  );
}
