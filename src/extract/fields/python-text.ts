// Text and numbers as Python treats them, since ScrapAI's processors are Python's own functions.

import type { Json } from '../../model/definition.js';
import { asciiDigit } from '../../text/letters.js';
import { PYTHON_SPACES } from '../../text/pattern-characters.js';

const SPACE = new RegExp(`[${PYTHON_SPACES}]`);
const DIGITS = String.raw`\d+(?:_\d+)*`;
const INTEGER = new RegExp(`^[-+]?${DIGITS}$`);
const FLOAT = new RegExp(String.raw`^[-+]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[-+]?${DIGITS})?$`, 'i');
const MAX_NUMBER_LENGTH = 400;

export function strip(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (end > start && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function parseNumber(text: string, kind: 'int' | 'float'): number | null {
  const stripped = strip(text);
  if (stripped.length > MAX_NUMBER_LENGTH) return null;
  const spelled = stripped.replace(/(?!\d)\p{Nd}/gu, asciiDigit);
  const number = (kind === 'int' ? INTEGER : FLOAT).test(spelled) ? Number(spelled.replaceAll('_', '')) : Number.NaN;
  return Number.isFinite(number) ? number : null;
}

/** Python's `str`. */
export function spelled(value: Json): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null) return 'None';
  const quoted = (one: Json): string => (typeof one === 'string' ? `'${one}'` : spelled(one));
  return Array.isArray(value) ? `[${value.map(quoted).join(', ')}]` : JSON.stringify(value);
}
