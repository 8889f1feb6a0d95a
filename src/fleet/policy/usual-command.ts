// Whether an `--exec` is a spider's nightly command, or one that somebody is trying by hand.
import { DAY_MS } from '../../model/units.js';

/** A command that has not run for this long is no longer the nightly one. */
const LAPSES_AFTER_MS = 3 * DAY_MS;

/** A run that counts. Its `exec` is null if it ran the spider as the spider is defined. */
export interface CountedRun {
  readonly exec: string | null;
  readonly spiders: number;
}

export interface CommandHistory {
  /** The command that a file gives the spider. */
  readonly written: string | null;
  /** A live run that has the spider queued or running. */
  readonly live: CountedRun | undefined;
  /** The runs that judged it, newest first. */
  readonly past: readonly CountedRun[];
  /** Since the newest of those. */
  readonly idleMs: number;
}

/** `spiders` is the size of the run that has this `exec`. */
export function isUsualCommand(
  exec: string,
  spiders: number,
  { written, live, past, idleMs }: CommandHistory,
): boolean {
  if (exec === written) return true;
  if (live) return live.exec === exec;
  const [last] = past;
  if (last?.exec === exec) return true;
  if (written !== null) return false;
  if (!last || idleMs > LAPSES_AFTER_MS) return true;
  // An edited crontab line still has most of its spiders, and a try by hand has few.
  const usual = Math.max(
    last.exec === null ? 2 : 1,
    ...past.filter((run) => run.exec === last.exec).map((run) => run.spiders),
  );
  return spiders * 2 > usual;
}
