import { InvalidArgumentError } from 'commander';

export function wholeNumber(typed: string): number {
  if (!/^\d{1,9}$/.test(typed.trim())) throw new InvalidArgumentError('Give a whole number');
  return Number(typed);
}

export function commaList(typed: string): string[] {
  const entries = typed.split(',').flatMap((entry) => entry.trim() || []);
  if (entries.length === 0) throw new InvalidArgumentError('Give one or more, with commas between them');
  return [...new Set(entries)];
}

/** For an option that may be given several times, each with a list between commas. */
export function joinedByCommas(typed: string, earlier: string | undefined): string {
  return earlier === undefined ? typed : `${earlier},${typed}`;
}

export function optional<Value>(
  typed: string | undefined,
  label: string,
  parse: (typed: string, label: string) => Value,
): Value | undefined {
  return typed === undefined ? undefined : parse(typed, label);
}
