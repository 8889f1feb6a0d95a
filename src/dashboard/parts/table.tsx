import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { grouped } from '../../text/wording.js';
import { type Address, setQuery } from '../address.js';
import { Pager, pageIn } from './pager.js';

export interface Column<Row> {
  readonly title: string;
  /** `name` and `text` wrap; `name`, `state` and `actions` need no label on a phone. */
  readonly kind?: 'name' | 'text' | 'state' | 'number' | 'actions' | 'select';
  /** In place of the title. */
  readonly heading?: ComponentChildren;
  cell(row: Row): ComponentChildren;
}

interface TableProps<Row> {
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string | number;
}

function Heading<Row>({ column: { title, kind, heading } }: { column: Column<Row> }): VNode {
  return (
    <th scope="col" class={kind && `cell-${kind}`}>
      {heading ?? (kind === 'actions' ? <span class="unseen">{title}</span> : title)}
    </th>
  );
}

function Cell<Row>({ column: { title, kind, cell }, row }: { column: Column<Row>; row: Row }): VNode {
  const value = cell(row);
  return (
    <td class={kind && `cell-${kind}`} data-label={kind === undefined || kind === 'number' ? title : undefined}>
      {typeof value === 'number' ? grouped(value) : value}
    </td>
  );
}

export function Table<Row>({ columns, rows, keyOf }: TableProps<Row>): VNode {
  return (
    <div class="table-frame">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <Heading key={column.title} column={column} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column) => (
                <Cell key={column.title} column={column} row={row} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagedProps<Row> extends TableProps<Row> {
  size?: number;
  /** With it the page is in the address, so that a link, a reload and Back keep it. Without, a new `key` returns to the first. */
  query?: Address['query'];
  /** The option of the address that has the page. */
  pageKey?: string;
}

/** Draws one page of the rows, however many there are. */
export function PagedTable<Row>({ rows, size = 25, query, pageKey = 'page', ...table }: PagedProps<Row>): VNode {
  const [ownPage, setOwnPage] = useState(0);
  const wanted = query ? pageIn({ page: query[pageKey] }) : ownPage;
  const page = Math.min(wanted, Math.max(0, Math.ceil(rows.length / size) - 1));
  const turnTo = (next: number): void =>
    query ? setQuery({ [pageKey]: next > 0 ? next + 1 : null }) : setOwnPage(next);
  return (
    <>
      <Table {...table} rows={rows.slice(page * size, (page + 1) * size)} />
      <Pager page={page} size={size} total={rows.length} onPage={turnTo} />
    </>
  );
}
