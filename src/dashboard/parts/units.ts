const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];
const rough = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function roughly(amount: number): string {
  return rough.format(amount);
}

export function size(bytes: number): string {
  const power = BYTE_UNITS.findLastIndex((_, index) => index === 0 || bytes >= 1000 * 1024 ** (index - 1));
  return `${roughly(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

export function megabytes(count: number): string {
  return size(count * 1024 ** 2);
}

export function latency(milliseconds: number): string {
  return milliseconds < 1000 ? `${roughly(milliseconds)} ms` : `${roughly(milliseconds / 1000)} s`;
}
