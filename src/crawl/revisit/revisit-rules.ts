import type { PageRecord, RecordTimes, Sightings } from '../../dataset/record/records.js';
import { compileRules } from '../../extract/links/link-rules.js';
import type { Definition } from '../../model/definition.js';
import { readSchedule, type Schedule } from '../../spiders/schedule.js';
import { parseDuration } from '../../text/duration.js';
import { isDue, isDueBy } from './due.js';

interface ScheduledSection {
  readonly schedule: Schedule | null;
  matches(url: string): boolean;
}

/** What a definition says of when published pages are read again. */
export class RevisitRules {
  readonly #revisitMs: number;
  readonly #sections: readonly ScheduledSection[];

  constructor({ revisit = 0, sections = [] }: Definition) {
    this.#revisitMs = parseDuration(revisit, 'revisit') * 1000;
    this.#sections = sections
      .filter(({ extract, schedule }) => extract !== undefined || schedule !== undefined)
      .toSorted((one, other) => (other.priority ?? 0) - (one.priority ?? 0))
      .flatMap(({ match, deny, schedule }) =>
        compileRules([{ allow: match, deny }]).map(({ matches }) => ({
          matches,
          schedule: schedule === undefined ? null : readSchedule(schedule),
        })),
      );
  }

  isDue(page: RecordTimes & Sightings, now: number): boolean {
    return isDue(page, this.#revisitMs, now);
  }

  /** A quick test that matches no pattern. */
  mayBeScheduled(page: RecordTimes, now: number): boolean {
    return this.#sections.some(({ schedule }) => schedule !== null && isDueBy(schedule, page, now));
  }

  /** The first section that matches a page owns it. */
  isScheduled(page: PageRecord, now: number): boolean {
    if (!this.mayBeScheduled(page, now)) return false;
    const schedule = this.#sections.find(({ matches }) => matches(page.url))?.schedule;
    return schedule ? isDueBy(schedule, page, now) : false;
  }
}
