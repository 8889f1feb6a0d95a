// Whether an `--exec` is a spider's nightly command, or one that somebody is trying by hand.
import { DAY_MS, HOUR_MS } from '../../model/units.js';

/** A command that has not run for this long is no longer the nightly one. */
const LAPSES_AFTER_MS = 3 * DAY_MS;

/** An unattended trial that comes again after this long is a crontab line. */
export const NEXT_NIGHT_MS: number = 12 * HOUR_MS;

/** Its `exec` is null if it runs the spider as the spider is defined. */
export interface CountedRun {
  readonly exec: string | null;
  readonly spiders: number;
  /** Its `--exec` was typed at a terminal. */
  readonly byHand?: boolean | undefined;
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
  /** Since that one too, this command has been an unattended trial, on an earlier night. */
  readonly wasTried: boolean;
}

export function isUsualCommand(
  { exec, spiders, byHand }: CountedRun,
  { written, live, past, idleMs, wasTried }: CommandHistory,
): boolean {
  if (exec === written) return true;
  if (live) return live.exec === exec;
  const [last] = past;
  if (last?.exec === exec) return true;
  if (!byHand && (wasTried || past.some((run) => run.exec === exec && !run.byHand))) return true;
  if (written !== null && (byHand || !last?.exec)) return false;
  if (!last || idleMs > LAPSES_AFTER_MS) return true;
  if (byHand && !last.byHand) return false;
  // An edited crontab line still has most of its spiders, and a try has few.
  const usual = Math.max(
    last.exec === null ? 2 : 1,
    ...past.filter((run) => run.exec === last.exec).map((run) => run.spiders),
  );
  return spiders * 2 > usual;
}
