// A column's type as Parquet declares it, and its values as the writer takes them.
import type { SchemaElement } from 'hyparquet-writer';
import { UserError } from '../../errors/user-error.js';
import { stringifyExactly } from '../exact-json.js';
import { type ColumnType, daysOf, isRecord, microsecondsOf, type Scalar, scalarWith } from './column-types.js';

interface Storage {
  readonly declared: Omit<SchemaElement, 'name'>;
  readonly cell: (value: never) => unknown;
}

const same = (value: unknown): unknown => value;
const TEXT: Storage = {
  declared: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  cell: same,
};
const INTEGER: Storage = { declared: { type: 'INT64' }, cell: BigInt };

const STORAGE: Record<Scalar, Storage> = {
  null: TEXT,
  text: TEXT,
  integer: INTEGER,
  long: INTEGER,
  boolean: { declared: { type: 'BOOLEAN' }, cell: same },
  double: { declared: { type: 'DOUBLE' }, cell: same },
  date: { declared: { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } }, cell: daysOf },
  timestamp: {
    declared: {
      type: 'INT64',
      converted_type: 'TIMESTAMP_MICROS',
      logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MICROS' },
    },
    cell: microsecondsOf,
  },
  json: {
    declared: { type: 'BYTE_ARRAY', converted_type: 'JSON', logical_type: { type: 'JSON' } },
    cell: stringifyExactly,
  },
};

export function schemaOf(name: string, type: ColumnType): SchemaElement[] {
  const named = { name, repetition_type: 'OPTIONAL' } as const;
  if (typeof type === 'string') return [{ ...named, ...STORAGE[type].declared }];
  if ('fields' in type) {
    return [{ ...named, num_children: type.fields.size }, ...[...type.fields].flatMap((field) => schemaOf(...field))];
  }
  return [
    { ...named, converted_type: 'LIST', logical_type: { type: 'LIST' }, num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...schemaOf('element', type.element),
  ];
}

/** It throws for a value that the type cannot hold, which a crawl that is still running may have added since. */
export function cellOf(type: ColumnType, value: unknown): unknown {
  if (value === null || value === undefined) return null;
  if (typeof type === 'string') {
    if (type === 'json' || scalarWith(type, value) === type) return STORAGE[type].cell(value as never);
  } else if ('element' in type) {
    if (Array.isArray(value)) return value.map((element) => cellOf(type.element, element));
  } else if (isRecord(value)) {
    // A field may be called `constructor`.
    const record: Record<string, unknown> = Object.create(null);
    for (const [name, part] of Object.entries(value)) record[name] = cellOf(type.fields.get(name) ?? 'null', part);
    return record;
  }
  throw new UserError('the items changed while they were written as Parquet; try again when the crawl has ended');
}
