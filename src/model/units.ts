export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;
/** In bytes. */
export const MB = 1_048_576;

export function isoTime(time: number | null | undefined): string | null {
  return time === null || time === undefined ? null : new Date(time).toISOString();
}
