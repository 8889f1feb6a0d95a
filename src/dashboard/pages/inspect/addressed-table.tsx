import type { VNode } from 'preact';
import { type Address, setQuery } from '../../address.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { type Column, Table } from '../../parts/table.js';

interface Props<Row> {
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string;
  size: number;
  query: Address['query'];
  /** The option of the address that has its page. */
  pageKey: string;
}

/** Like PagedTable, but a reload and Back keep its page. */
export function AddressedTable<Row>({ rows, size, query, pageKey, ...table }: Props<Row>): VNode {
  const page = Math.min(pageIn({ page: query[pageKey] }), Math.max(0, Math.ceil(rows.length / size) - 1));
  const turnTo = (next: number): void => setQuery({ [pageKey]: next > 0 ? next + 1 : null });
  return (
    <>
      <Table {...table} rows={rows.slice(page * size, (page + 1) * size)} />
      <Pager page={page} size={size} total={rows.length} onPage={turnTo} />
    </>
  );
}
