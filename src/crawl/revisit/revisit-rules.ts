import type { PageRecord, RecordTimes, Sightings, UnreadRecord } from '../../dataset/record/records.js';
import { compileRules } from '../../extract/links/link-rules.js';
import type { Definition } from '../../model/definition.js';
import { PRESET_REVISIT } from '../../spiders/preset.js';
import { readSchedule, type Schedule } from '../../spiders/schedule.js';
import { parseDuration } from '../../text/duration.js';
import { isDue, isDueBy, unlinkedDue } from './due.js';

/** All of a manual's pages are first read on one night, and so are young together. */
const MOST_UNDATED = 100;

interface ScheduledSection {
  readonly schedule: Schedule | null;
  matches(url: string): boolean;
}

/** What a definition says of when published pages are read again. */
export class RevisitRules {
  readonly #revisitMs: number;
  readonly #mostUndated: number;
  readonly #asksForUnlinked: boolean;
  readonly #sections: readonly ScheduledSection[];

  constructor({ preset, revisit = 0, sections = [] }: Definition) {
    this.#mostUndated = preset && revisit === PRESET_REVISIT ? MOST_UNDATED : Number.POSITIVE_INFINITY;
    this.#revisitMs = parseDuration(revisit, 'revisit') * 1000;
    this.#asksForUnlinked = preset !== undefined && this.#revisitMs > 0;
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

  /**
   * The ids of the pages that are due, a section's schedule aside. Of the young ones without a date, the newest.
   * The preset adds a few old ones that nothing links to.
   */
  dueAmong(pages: Iterable<UnreadRecord>, now: number, crawl = 0): Set<number> {
    const due = new Set<number>();
    const undated: UnreadRecord[] = [];
    const unlinked: UnreadRecord[] = [];
    for (const page of pages) {
      if (!this.isDue(page, now)) {
        if (this.#asksForUnlinked && page.isLinked === 0 && page.goneAt === null) unlinked.push(page);
      } else if (page.datedAt === null && !isDue(page, 0, now)) undated.push(page);
      else due.add(page.id);
    }
    undated.sort((one, other) => other.bornAt - one.bornAt || one.id - other.id);
    for (const { id } of undated.slice(0, this.#mostUndated)) due.add(id);
    for (const id of unlinkedDue(unlinked, crawl, now)) due.add(id);
    return due;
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
