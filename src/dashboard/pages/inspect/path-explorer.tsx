import type { VNode } from 'preact';
import type { PathNode } from '../../../model/crawl-views.js';
import { readableUrl } from '../../../text/readable-url.js';
import { folderName } from '../../../text/url-wording.js';
import { byteSize, counted, grouped, shortened } from '../../../text/wording.js';
import { spiderLink, useAddress } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Meter } from '../../parts/figures.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { AsOf, readWhileUnfinished } from './as-of.js';
import type { CrawlPlace } from './url-columns.js';

interface Folder extends PathNode {
  readonly name: string;
  readonly depth: number;
}

function foldersOf(node: PathNode, parent = '', depth = 0): Folder[] {
  const below = node.children.flatMap((child) => foldersOf(child, node.prefix, node.prefix ? depth + 1 : depth));
  return node.prefix ? [{ ...node, name: folderName(node, parent), depth }, ...below] : below;
}

function Crumbs({ place, prefix }: { place: CrawlPlace; prefix: string }): VNode {
  const steps = readableUrl(prefix).match(/^[a-z]+:\/\/[^/]+\/?|[^/]+\/?/g) ?? [];
  const link = (count: number): string =>
    spiderLink(place, 'paths', { crawl: place.crawl, prefix: steps.slice(0, count).join('') });
  return (
    <>
      <a href={link(0)}>All sites</a>
      {steps.map((step, index) => (
        <span key={link(index + 1)}>
          {' '}
          ›{' '}
          <a href={link(index + 1)}>
            <bdi dir="ltr">{step}</bdi>
          </a>
        </span>
      ))}
    </>
  );
}

function columnsFor(place: CrawlPlace, total: number): Column<Folder>[] {
  const { crawl } = place;
  const urlsLink = (prefix: string, status = ''): string =>
    spiderLink(place, 'inspector', { crawl, q: readableUrl(prefix), status });
  return [
    {
      title: 'Path',
      kind: 'name',
      cell: ({ prefix, name, depth, more, forbidden }) => (
        <span class="indent" style={{ '--depth': depth }}>
          <a
            href={
              prefix.endsWith('?')
                ? urlsLink(prefix)
                : spiderLink(place, 'paths', { crawl, prefix: readableUrl(prefix) })
            }
          >
            <bdi dir="ltr">{shortened(name, 100)}</bdi>
          </a>
          {more > 0 && <span class="muted"> ({counted(more, 'smaller folder')} not shown)</span>}
          {forbidden > 0 && <span class="muted side-note"> robots.txt forbids {counted(forbidden, 'URL')}</span>}
        </span>
      ),
    },
    {
      title: 'Requests',
      cell: ({ requests, errors }) => (
        <span class="metered">
          <Meter
            total={total}
            parts={[
              ['busy', requests - errors],
              ['bad', Math.min(errors, requests)],
            ]}
          />
          {grouped(requests)}
        </span>
      ),
    },
    { title: 'URLs', kind: 'number', cell: ({ prefix, urls }) => <a href={urlsLink(prefix)}>{grouped(urls)}</a> },
    { title: 'Size', kind: 'number', cell: ({ bytes }) => byteSize(bytes) },
    { title: 'Items', kind: 'number', cell: ({ items }) => items },
    {
      title: 'Errors',
      kind: 'number',
      cell: ({ prefix, errors }) =>
        errors && (
          <a class="toned" data-tone="bad" href={urlsLink(prefix, 'errors')}>
            {grouped(errors)}
          </a>
        ),
    },
  ];
}

export function PathExplorer({ place, prefix }: { place: CrawlPlace; prefix: string | undefined }): VNode {
  const { query } = useAddress();
  const shape = { crawl: place.crawl, prefix, depth: 2, limit: 50 };
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/paths', place, shape)} pace="slow">
      {(tree) => {
        const { root } = tree;
        const readAt = readWhileUnfinished(tree);
        const note = root.prefix ? (
          <Crumbs place={place} prefix={root.prefix} />
        ) : (
          'Where the crawl spent its requests, the most first. Open a folder to go deeper.'
        );
        return (
          <Card
            title="Folders"
            note={note}
            tools={
              readAt && (
                <span class="muted side-note">
                  <AsOf at={readAt} />
                </span>
              )
            }
          >
            {root.urls > 0 ? (
              <PagedTable
                size={100}
                query={query}
                pageKey="page"
                columns={columnsFor(place, root.requests)}
                rows={foldersOf(root)}
                keyOf={(folder) => folder.prefix}
              />
            ) : (
              <Empty title="The crawl has no URL here" />
            )}
          </Card>
        );
      }}
    </Loaded>
  );
}
