import type { NetworkOutage } from '../model/contact.js';
import { formatDuration } from './duration.js';
import { counted, localTime } from './wording.js';

/** For the summary and the notification. */
export function describeOutage({ since, until, cause, spiders }: NetworkOutage): string {
  const down = `our own network was down from ${localTime(since)}`;
  if (until === null) return `${down} until the run ended (${cause}); --resume runs what is left`;
  const lasted = formatDuration(Math.ceil((Date.parse(until) - Date.parse(since)) / 1000));
  return `${down} for ${lasted} (${cause}); ${counted(spiders, 'spider')} ran again`;
}
