import type { VNode } from 'preact';
import { grouped } from '../../../text/wording.js';
import { setQuery } from '../../address.js';
import { type Column, Table } from '../../parts/table.js';
import { excerpt, type Item, valueText } from './item-text.js';
import { WholeItem } from './whole-item.js';

interface Row {
  readonly item: Item;
  readonly number: number;
}

interface Props {
  items: readonly Item[];
  fields: readonly string[];
  firstNumber: number;
  typed: string;
  /** The number of the item that is open, as the address has it. */
  opened: string | undefined;
}

function Cell({ item, field, typed }: { item: Item; field: string; typed: string }): VNode | null {
  if (!Object.hasOwn(item, field)) return null;
  const value = item[field];
  const text = excerpt(valueText(value), typed);
  const look = value === null ? 'muted' : text.length > 24 ? 'item-text' : undefined;
  return <bdi class={look}>{text}</bdi>;
}

export function ItemTable({ items, fields, firstNumber, typed, opened }: Props): VNode {
  const rows = items.map((item, index): Row => ({ item, number: firstNumber + index }));
  const open = rows.find(({ number }) => String(number) === opened);
  const columns: Column<Row>[] = [
    {
      title: 'Whole item',
      kind: 'actions',
      cell: ({ number }) => (
        <button
          type="button"
          class="small"
          aria-label={`View item ${grouped(number)}`}
          onClick={() => setQuery({ item: number })}
        >
          View
        </button>
      ),
    },
    ...fields.map((field): Column<Row> => ({ title: field, cell: ({ item }) => <Cell {...{ item, field, typed }} /> })),
  ];
  return (
    <div class="item-table">
      <Table columns={columns} rows={rows} keyOf={({ number }) => number} />
      {open && <WholeItem key={open.number} {...open} onClose={() => setQuery({ item: null })} />}
    </div>
  );
}
