import { HOUR_MS } from '../../model/units.js';

/** A site that loses its pages by mistake has them back by the night after next. */
const DOUBT_MS = 36 * HOUR_MS;
const ORDINARY_LOSS = 4;

export interface Absences {
  /** Published pages that were asked for and are no longer there. */
  readonly missing: number;
  /** Pages that gave their item, or said that it is unchanged. */
  readonly present: number;
}

/** Whether a missing page has been withdrawn, or the site may only be having a bad night. */
export function isWithdrawn({ missing, present }: Absences, missingSince: number | null, now: number): boolean {
  const believable = present === 0 ? 1 : Math.max(ORDINARY_LOSS, present);
  return missing <= believable || (missingSince !== null && now - missingSince >= DOUBT_MS);
}
