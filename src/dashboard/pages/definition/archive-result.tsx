import type { VNode } from 'preact';
import type { ArchiveTest } from '../../../model/url-test.js';
import { counted, shortened } from '../../../text/wording.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Empty, Notice } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { When } from '../../parts/time.js';
import { Items } from '../inspect/items.js';

type Page = ArchiveTest['pages'][number];

/** Most sites give the articles preset none of these. */
const OFTEN_EMPTY = ['language', 'modified_date', 'tags'];

function emptyFieldsIn({ items, reason }: Page): string[] {
  const isEmpty = (value: unknown): boolean =>
    value === null || value === '' || (Array.isArray(value) && value.length === 0);
  const fields = items
    .flatMap((item) => Object.entries(item ?? {}))
    .filter(([name]) => reason === null || !OFTEN_EMPTY.includes(name));
  return [...new Set(fields.filter(([, value]) => isEmpty(value)).map(([name]) => name))];
}

function remarkOn(page: Page): string {
  const { errors, items, reason } = page;
  const empty = emptyFieldsIn(page);
  return [
    ...errors,
    ...(empty.length > 0 ? [`Empty: ${empty.join(', ')}`] : []),
    ...(reason && items.length === 0 ? [reason] : []),
  ].join('; ');
}

function Outcome({ page }: { page: Page }): VNode {
  const { errors, items } = page;
  if (errors.length > 0) return <Badge tone="bad">{counted(errors.length, 'error')}</Badge>;
  const tone = items.length === 0 ? 'plain' : emptyFieldsIn(page).length > 0 ? 'warn' : 'good';
  return <Badge tone={tone}>{counted(items.length, 'item')}</Badge>;
}

export function ArchiveResult({ test, linkTo }: { test: ArchiveTest; linkTo(url: string): string }): VNode {
  const { pages, passedOver, logs } = test;
  const items = pages.flatMap((page) => page.items);
  const columns: Column<Page>[] = [
    { title: 'Page', kind: 'name', cell: ({ url }) => <a href={linkTo(url)}>{shortened(url, 200)}</a> },
    { title: 'Outcome', kind: 'state', cell: (page) => <Outcome page={page} /> },
    { title: 'Remarks', kind: 'text', cell: (page) => <span class="muted">{remarkOn(page)}</span> },
    { title: 'Fetched', cell: ({ archivedAt }) => <When at={archivedAt} /> },
  ];
  const others = passedOver > 0 ? `; no rule extracts from ${counted(passedOver, 'other page')}` : '';
  return (
    <>
      {logs.length > 0 && <Notice tone="warn" title="Logged" lines={logs} />}
      <Card
        title="Archived pages"
        note={`${counted(items.length, 'item')} from ${counted(pages.length, 'page')}${others}`}
      >
        {pages.length > 0 ? (
          <PagedTable columns={columns} rows={pages} keyOf={({ url }) => url} />
        ) : (
          <Empty title="No archived page would give an item">No rule with a callback matches any of them.</Empty>
        )}
      </Card>
      <Items items={items} />
    </>
  );
}
