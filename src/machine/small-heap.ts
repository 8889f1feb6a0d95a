import { setFlagsFromString } from 'node:v8';

/** A supervisor lives all night beside its spiders, so it trades a little speed for a small heap. */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
  setFlagsFromString('--optimize-for-size');
}
