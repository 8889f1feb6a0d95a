// JSON whose integers keep every digit, such as the ids of a Python spider. A JavaScript number holds only 15.
import { randomUUID } from 'node:crypto';

const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g;
/** Marks the strings that stand for integers. No item can hold it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** Makes a string, beginning with `prefix`, of each integer that a number would round. */
export function quoteLongIntegers(json: string, prefix = ''): string {
  const quote = (token: string, digits?: string): string =>
    digits === undefined || Number.isSafeInteger(Number(digits)) ? token : `"${prefix}${digits}"`;
  return /\d{16}/.test(json) ? json.replace(STRING_OR_LONG_INTEGER, quote) : json;
}

/** A long integer becomes a bigint. */
export function parseExactly(json: string): unknown {
  const marked = quoteLongIntegers(json, MARK);
  if (marked.length === json.length) return JSON.parse(json);
  return JSON.parse(marked, (_key, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

export function stringifyExactly(value: unknown): string {
  return JSON.stringify(value, (_key, part) => (typeof part === 'bigint' ? MARK + part : part)).replace(MARKED, '$1');
}
