import type { VNode } from 'preact';
import { type Address, setQuery } from '../../address.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { type Column, Table } from '../../parts/table.js';

interface Props<Row> {
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string | number;
  query: Address['query'];
  /** The key that holds its page. */
  name?: string;
  size?: number;
}

/** A table whose page is in the address, so that a link, a reload and Back keep it. */
export function AddressedTable<Row>({ rows, query, name = 'page', size = 25, ...table }: Props<Row>): VNode {
  const page = Math.min(pageIn({ page: query[name] }), Math.max(0, Math.ceil(rows.length / size) - 1));
  const turnTo = (next: number): void => setQuery({ [name]: next > 0 ? next + 1 : null });
  return (
    <>
      <Table {...table} rows={rows.slice(page * size, (page + 1) * size)} />
      <Pager page={page} size={size} total={rows.length} onPage={turnTo} />
    </>
  );
}
