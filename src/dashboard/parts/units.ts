import { byteSize } from '../../text/wording.js';

const rough = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function roughly(amount: number): string {
  return rough.format(amount);
}

export function megabytes(count: number): string {
  return byteSize(count * 1024 ** 2);
}

export function latency(milliseconds: number): string {
  return milliseconds < 1000 ? `${roughly(milliseconds)} ms` : `${roughly(milliseconds / 1000)} s`;
}
