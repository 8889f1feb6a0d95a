// The other ways in which people and ScrapAI write a value. What is no such spelling comes back as it is.

export function asBoolean(value: unknown): unknown {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim().toLowerCase() : null;
  if (text === 'true' || text === '1') return true;
  return text === 'false' || text === '0' ? false : value;
}

export function asNumber(value: unknown): unknown {
  return typeof value === 'string' && /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(value.trim())
    ? Number(value)
    : value;
}

export function asText(value: unknown): unknown {
  return typeof value === 'number' ? String(value) : value;
}

export function asWord(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

export function asList(value: unknown): unknown {
  return value === undefined || Array.isArray(value) ? value : [value];
}

/** JSON has no comments, so people write them as keys. */
export function isNoteKey(key: string): boolean {
  return /^(?:_|\/\/|#|\$comment$)/.test(key);
}
