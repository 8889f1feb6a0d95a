import { UserError } from '../errors/user-error.js';

/** A unit is required: GNU parallel would read `512` as bytes, and people mean megabytes. */
export function parseMegabytes(typed: string, label: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmgt])(?:i?b)?$/.exec(typed.toLowerCase()) ?? [];
  const megabytes = Number(amount) * 1024 ** ('kmgt'.indexOf(unit) - 1);
  if (megabytes > 0) return megabytes;
  throw new UserError(`${label}: ${JSON.stringify(typed)} is not a size; write it with a unit, like 8G or 700M`);
}

/** 0 is no limit. */
export function parseMemoryLimit(typed: string | number, label: string): number {
  const text = String(typed).trim();
  return text === '0' ? 0 : parseMegabytes(text, label);
}
