import type { Finding } from '../../model/crawl-profile.js';
import { counted } from '../../text/wording.js';
import type { CheckInput } from './check.js';

/** A replay that is only a part of the site. Where there is a usual count, `lostItems` says whether that matters. */
export function unarchived({ crawl, incremental, baseline }: CheckInput): Finding[] {
  const pages = crawl.replay?.unarchived ?? 0;
  if (pages === 0 || incremental || baseline('lost-items').usual.length > 0) return [];
  const message = `the replay lacks ${counted(pages, 'page')} that the archive does not have`;
  return [{ check: 'cut-short', message, remedy: 'run the spider to fetch the rest' }];
}
