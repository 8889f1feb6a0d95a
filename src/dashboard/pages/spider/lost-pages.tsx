import type { VNode } from 'preact';
import type { HeldCrawl, LostPage, LostPages as Reply } from '../../../model/held-crawl.js';
import { readableUrl } from '../../../text/readable-url.js';
import { counted, shortened } from '../../../text/wording.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { Loaded } from '../../parts/loaded.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { type Column, Table } from '../../parts/table.js';
import { WebLink } from '../../parts/web-link.js';

const PAGE_SIZE = 10;

interface Props {
  held: HeldCrawl;
  query: Address['query'];
}

function List({
  held,
  query,
  page,
  reply: { total, pages, recorded },
}: Props & { page: number; reply: Reply }): VNode | null {
  if (total === 0) return null;
  const inspect = (url: string): string =>
    spiderLink(held, 'inspector', { crawl: held.crawl, url, lost: query.lost, finding: query.finding, why: 'shown' });
  const columns: Column<LostPage>[] = [
    {
      title: 'Page',
      kind: 'text',
      cell: ({ url }) =>
        recorded ? <a href={inspect(url)}>{shortened(readableUrl(url), 200)}</a> : <WebLink url={url} />,
    },
    { title: 'Why', kind: 'text', cell: ({ why }) => shortened(why, 300) },
  ];
  const turnTo = (next: number): void => {
    const within = Math.min(next, Math.ceil(total / PAGE_SIZE) - 1);
    setQuery({ lost: within > 0 ? within + 1 : null });
  };
  return (
    <section class="lost-pages" aria-label="Lost pages">
      <div class="padded">
        <h3>{counted(total, 'lost page')}</h3>
        <p class="muted">With items in the published crawl, and none in the held one</p>
      </div>
      <Table columns={columns} rows={pages} keyOf={({ url }) => url} />
      <Pager page={page} size={PAGE_SIZE} total={total} onPage={turnTo} />
    </section>
  );
}

export function LostPages({ held, query }: Props): VNode {
  const page = pageIn({ page: query.lost });
  const { project, spider } = held;
  const from = source(
    'GET /projects/:project/spiders/:spider/held/lost',
    { project, spider },
    {
      limit: PAGE_SIZE,
      offset: page * PAGE_SIZE,
    },
  );
  return (
    <Loaded from={from} pace="once">
      {(reply) => <List held={held} query={query} page={page} reply={reply} />}
    </Loaded>
  );
}
