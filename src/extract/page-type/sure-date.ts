import { readLayout } from '../article/layout.js';
import { SCORE, shownDates } from '../article/shown-dates.js';
import { surroundingsOf } from '../article/surroundings.js';
import { dateStyleOf } from '../dates/date-style.js';
import type { ParsedPage } from '../parse-page.js';

/** A closer and slower look than the survey's: whether a date stands where and as an article's does, in any language. */
export function showsSureDate(page: ParsedPage): boolean {
  const layout = readLayout(page);
  const dates = shownDates(layout, surroundingsOf(layout), dateStyleOf(page.root), SCORE.sure);
  return dates.some(({ isChange }) => !isChange);
}
