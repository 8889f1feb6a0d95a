// The narrowest type that holds every value of a field without loss.

/** An `integer` fits a double too, and a `long` only 64 bits. `json` holds anything. */
export type Scalar = 'null' | 'boolean' | 'integer' | 'long' | 'double' | 'date' | 'timestamp' | 'text' | 'json';
export type Fields = Map<string, ColumnType>;
export type ColumnType = Scalar | { element: ColumnType } | { readonly fields: Fields };

/** Past these, an object is more likely a dictionary or a tree than a record, and is kept as JSON. */
const MAX_NESTED_COLUMNS = 100;
const MAX_DEPTH = 8;

const DATE = /^\d{4}-\d\d-\d\d$/;
/** Only in UTC: Parquet has no place for an offset, which tells the local day. */
const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?(?:Z|\+00:00)$/;

/** Null for a moment that does not exist, such as 30 February, which `Date` would move. */
function milliseconds(moment: string): number | null {
  const date = new Date(`${moment}Z`);
  return date.toJSON()?.startsWith(moment) ? date.getTime() : null;
}

export function daysOf(text: string): number | null {
  const time = DATE.test(text) ? milliseconds(`${text}T00:00:00`) : null;
  return time === null ? null : time / 86_400_000;
}

export function microsecondsOf(text: string): bigint | null {
  const [, moment, fraction = ''] = TIMESTAMP.exec(text) ?? [];
  const time = moment === undefined ? null : milliseconds(moment);
  return time === null ? null : BigInt(time) * 1000n + BigInt(fraction.padEnd(6, '0'));
}

function scalarOf(value: unknown): Scalar {
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'double';
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? 'long' : 'json';
  if (typeof value !== 'string') return 'json';
  if (daysOf(value) !== null) return 'date';
  return microsecondsOf(value) === null ? 'text' : 'timestamp';
}

const isText = (type: Scalar): boolean => type === 'text' || type === 'date' || type === 'timestamp';

/** The type of a column that holds what `type` does, and `value` too. */
export function scalarWith(type: Scalar, value: unknown): Scalar {
  if (type === 'text' && typeof value === 'string') return type;
  const other = scalarOf(value);
  if (type === 'null' || type === other) return other;
  if (isText(type) && isText(other)) return 'text';
  const wider = type === 'integer' ? other : other === 'integer' ? type : null;
  return wider === 'long' || wider === 'double' ? wider : 'json';
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Like `scalarWith`, for any type. It may change `type` itself. */
export function widened(type: ColumnType, value: unknown, depth = 0): ColumnType {
  if (value === null || value === undefined || type === 'json') return type;
  if (typeof value !== 'object') return typeof type === 'string' ? scalarWith(type, value) : 'json';
  if (depth >= MAX_DEPTH) return 'json';
  if (Array.isArray(value)) {
    const list: ColumnType = type === 'null' ? { element: 'null' } : type;
    if (typeof list === 'string' || !('element' in list)) return 'json';
    for (const element of value) list.element = widened(list.element, element, depth + 1);
    return list;
  }
  const record: ColumnType = type === 'null' ? { fields: new Map() } : type;
  if (typeof record === 'string' || !('fields' in record)) return 'json';
  for (const [name, part] of Object.entries(value)) {
    record.fields.set(name, widened(record.fields.get(name) ?? 'null', part, depth + 1));
    if (record.fields.size > MAX_NESTED_COLUMNS) return 'json';
  }
  return columnCount(record) > MAX_NESTED_COLUMNS ? 'json' : record;
}

export function columnCount(type: ColumnType): number {
  if (typeof type === 'string') return 1;
  if ('element' in type) return columnCount(type.element);
  let count = 0;
  for (const field of type.fields.values()) count += columnCount(field);
  return count;
}

/** Parquet has no empty records, and SQL cannot name a field without a name, or two that differ only in case. */
export function settled(type: ColumnType): ColumnType {
  if (typeof type === 'string') return type === 'null' ? 'text' : type;
  if ('element' in type) return { element: settled(type.element) };
  const names = new Set([...type.fields.keys()].map((name) => name.toLowerCase()));
  if (names.size === 0 || names.size < type.fields.size || names.has('')) return 'json';
  return { fields: new Map([...type.fields].map(([name, field]) => [name, settled(field)])) };
}
