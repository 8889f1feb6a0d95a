import type { Finding } from '../../model/crawl-profile.js';
import { counted, grouped } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { example } from './wording.js';

const FEWEST = 3;

/** A new ban in robots.txt. A complete crawl shows it as lost items, but an incremental one would only seem quiet. */
export function forbiddenPages({ crawl, baseline }: CheckInput): Finding[] {
  const { forbidden, withItems = 0 } = crawl.pages ?? {};
  const usual = baseline('failed-pages').usual.flatMap(({ pages }) => pages?.forbidden?.count ?? []);
  if (!crawl.counts.incremental || !forbidden || usual.length === 0) return [];
  const most = Math.max(...usual);
  if (forbidden.count < FEWEST || forbidden.count <= 2 * most + withItems) return [];
  const usually = most === 0 ? 'none' : `at most ${grouped(most)}`;
  const message = `robots.txt forbids ${counted(forbidden.count, 'new page')}; usually ${usually}${example(forbidden.url)}`;
  const remedy = "read the site's robots.txt";
  return [{ check: 'failed-pages', message, figure: { of: 'forbidden-pages' }, remedy, clearsAfter: 1 }];
}
