import { UserError } from '../../../errors/user-error.js';
import { readJobLog } from '../../../fleet/job-log.js';
import { spidersOfRows } from '../../../fleet/job-log-spiders.js';
import { counted } from '../../../text/wording.js';
import { type JobSources, loggedPatternOf } from './job-maker.js';
import type { ResumeRequest } from './run-request.js';
import type { Member } from './selection.js';

export const FAILED_EARLIER = 'it failed earlier; --resume-failed runs it again';

export const NOT_NAMED = 'it is unfinished, and this resume leaves it out';

export interface EarlierResults {
  /** For each spider that ended before: whether it succeeded. */
  readonly succeeded: ReadonlyMap<string, boolean>;
  readonly warnings: readonly string[];
}

/** A spider that was skipped because another run had it has not ended: that run may have died since. */
export function resultsOnRecord(members: readonly Member[]): EarlierResults {
  const ended = members.flatMap(({ name, earlier }): [string, boolean][] => {
    const done = earlier?.outcome === 'ok' || earlier?.reason === 'already-done' || earlier?.reason === 'not-due';
    return done || earlier?.outcome === 'failed' ? [[name, done]] : [];
  });
  return { succeeded: new Map(ended), warnings: [] };
}

export function resultsInJobLog(file: string, members: readonly Member[], sources: JobSources): EarlierResults {
  const { rows, damagedLines, lacksLastBreak } = readJobLog(file);
  const patterns = members.map(({ name }) => loggedPatternOf(name, sources));
  const { succeeded, unreadRows } = spidersOfRows(rows, patterns, sources.project);
  if (unreadRows > 0 && unreadRows === rows.length) {
    throw new UserError(
      `${file} is the job log of another command or project, so its spiders cannot be told; give the --exec that it was written with, or name another file`,
    );
  }
  const warnings = unreadRows > 0 ? [`${file}: ignoring ${counted(unreadRows, 'row')} of another command`] : [];
  if (damagedLines > 0)
    warnings.push(`${file}: ignoring ${counted(damagedLines, 'damaged row')}, whose spiders run again`);
  if (lacksLastBreak) warnings.push(`${file}: ignoring its last row, which has no line break and may be cut short`);
  return { succeeded, warnings };
}

/** Why a resume leaves a spider out, or null if it runs. */
export function reasonToSkip(spider: string, succeeded: boolean | undefined, resume: ResumeRequest): string | null {
  if (succeeded) return 'it finished earlier';
  const isNamed = resume.spiders?.has(spider);
  if (succeeded === undefined) return isNamed === false ? NOT_NAMED : null;
  return (isNamed ?? resume.failed) ? null : FAILED_EARLIER;
}
