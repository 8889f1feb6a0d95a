import { MB } from '../model/units.js';

// Each is stated in docs/limits.md.
export const MAX_BODY_BYTES: number = 2 * MB;
/** For each client address. Twenty busy dashboards make about 3,600. */
export const REQUESTS_PER_MINUTE = 12_000;
/** Counted apart, so that a client with a wrong key uses up nothing of the others'. */
export const KEYLESS_REQUESTS_PER_MINUTE = 1200;
export const MAX_EXPORTS = 4;
export const MAX_EVENT_STREAMS = 200;
