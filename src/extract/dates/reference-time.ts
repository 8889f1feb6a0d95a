let reference: number | undefined;

/** Sets the moment from which "2 days ago" is counted, for a page out of the archive. Undefined is the present. */
export function readDatesAsOf(time: number | undefined): void {
  reference = time;
}

export function referenceTime(): Date {
  return new Date(reference ?? Date.now());
}
