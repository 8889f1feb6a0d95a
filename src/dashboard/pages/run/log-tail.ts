import type { LogReply } from '../../../model/routes/run-routes.js';
import { byteSize } from '../../../text/wording.js';

export const KEPT_LINES = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a command may colour its output
const COLOUR_CODES = /\u001b\[[\d;]*m/g;
/** More would make the browser slow to lay the text out. */
const KEPT_CHARACTERS = 400_000;

/** The end of a log, with no gap in it. */
export interface LogTail {
  readonly lines: readonly string[];
  /** Absent until the first piece has come. */
  readonly offset?: number;
  readonly ended: boolean;
  readonly removed: boolean;
  /** The log has lines before these. */
  readonly isPartial: boolean;
  /** What was written faster than it could be read. */
  readonly skippedBytes: number;
}

export const NO_TAIL: LogTail = { lines: [], ended: false, removed: false, isPartial: false, skippedBytes: 0 };

export function withPiece(tail: LogTail, { lines: added, offset, ended, removed, skippedBytes }: LogReply): LogTail {
  const all = [...(skippedBytes > 0 ? [] : tail.lines), ...added.map((line) => line.replace(COLOUR_CODES, ''))];
  let room = KEPT_CHARACTERS;
  const tooMany = all.findLastIndex(({ length }, index) => {
    room -= length;
    return room < 0 || all.length - index > KEPT_LINES;
  });
  return {
    ...{ lines: all.slice(tooMany + 1), offset, ended, removed },
    isPartial: tail.isPartial || skippedBytes > 0 || tooMany >= 0,
    skippedBytes: tail.skippedBytes + (tail.offset === undefined ? 0 : skippedBytes),
  };
}

/** `command` prints the whole log. */
export function noteOf({ offset, ended, removed, isPartial, skippedBytes }: LogTail, command: string): string {
  if (offset === undefined) return 'Loading…';
  if (removed) return 'Removed';
  const skipped = skippedBytes > 0 ? `; skipped ${byteSize(skippedBytes)} to keep up` : '';
  return `${ended ? 'It has ended' : 'Following'}${skipped}${isPartial ? `; older lines are in ${command}` : ''}`;
}
