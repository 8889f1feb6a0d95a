import { setFlagsFromString } from 'node:v8';

/** A supervisor lives all night beside its spiders, so it trades a little speed for a small heap. */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
  setFlagsFromString('--optimize-for-size');
}

/** For a process that streams gigabytes. With the flags above, it would spend a third of its time collecting garbage. */
export function keepHeapLevel(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
