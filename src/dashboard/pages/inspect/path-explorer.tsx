import type { VNode } from 'preact';
import type { PathNode } from '../../../model/crawl-views.js';
import { byteSize, counted, grouped, shortened } from '../../../text/wording.js';
import { spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Meter } from '../../parts/figures.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import type { CrawlPlace } from './url-columns.js';

interface Folder extends PathNode {
  readonly name: string;
  readonly depth: number;
}

function foldersOf(node: PathNode, parent = '', depth = 0): Folder[] {
  const below = node.children.flatMap((child) => foldersOf(child, node.prefix, node.prefix ? depth + 1 : depth));
  return node.prefix ? [{ ...node, name: node.prefix.slice(parent.length), depth }, ...below] : below;
}

function Crumbs({ place, prefix }: { place: CrawlPlace; prefix: string }): VNode {
  const steps = prefix.match(/^[a-z]+:\/\/[^/]+\/?|[^/]+\/?/g) ?? [];
  const link = (count: number): string =>
    spiderLink(place, 'paths', { crawl: place.crawl, prefix: steps.slice(0, count).join('') });
  return (
    <>
      <a href={link(0)}>All sites</a>
      {steps.map((step, index) => (
        <span key={link(index + 1)}>
          {' '}
          › <a href={link(index + 1)}>{step}</a>
        </span>
      ))}
    </>
  );
}

function columnsFor(place: CrawlPlace, total: number): Column<Folder>[] {
  const { crawl } = place;
  return [
    {
      title: 'Path',
      kind: 'name',
      cell: ({ prefix, name, depth, more }) => (
        <span class="indent" style={{ '--depth': depth }}>
          <a href={spiderLink(place, 'paths', { crawl, prefix })}>{shortened(name, 100)}</a>
          {more > 0 && <span class="muted"> ({counted(more, 'smaller folder')} not shown)</span>}
        </span>
      ),
    },
    {
      title: 'URLs',
      cell: ({ prefix, urls, errors }) => (
        <span class="metered">
          <Meter
            total={total}
            parts={[
              ['busy', urls - errors],
              ['bad', errors],
            ]}
          />
          <a href={spiderLink(place, 'inspector', { crawl, q: prefix })}>{grouped(urls)}</a>
        </span>
      ),
    },
    { title: 'Size', kind: 'number', cell: ({ bytes }) => byteSize(bytes) },
    { title: 'Items', kind: 'number', cell: ({ items }) => items },
    {
      title: 'Errors',
      kind: 'number',
      cell: ({ prefix, errors }) =>
        errors && (
          <a
            class="toned"
            data-tone="bad"
            href={spiderLink(place, 'inspector', { crawl, q: prefix, status: 'errors' })}
          >
            {grouped(errors)}
          </a>
        ),
    },
  ];
}

export function PathExplorer({ place, prefix }: { place: CrawlPlace; prefix: string | undefined }): VNode {
  const shape = { crawl: place.crawl, prefix, depth: 2, limit: 50 };
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/paths', place, shape)} pace="slow">
      {({ root }) => (
        <Card
          title="Folders"
          note={
            root.prefix ? (
              <Crumbs place={place} prefix={root.prefix} />
            ) : (
              'Where the crawl spent its requests, the largest first. Open a folder to go deeper.'
            )
          }
        >
          {root.urls > 0 ? (
            <PagedTable
              key={root.prefix}
              size={100}
              columns={columnsFor(place, root.urls)}
              rows={foldersOf(root)}
              keyOf={(folder) => folder.prefix}
            />
          ) : (
            <Empty title="The crawl has no URL here" />
          )}
        </Card>
      )}
    </Loaded>
  );
}
