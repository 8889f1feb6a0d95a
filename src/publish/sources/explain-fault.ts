import type { Dataset } from '../../dataset/open-dataset.js';
import { commonestIgnoredLink, commonestJudgement, commonestReason, type Reason } from '../../dataset/page-totals.js';
import type { CrawlFault } from '../../model/crawl-counts.js';
import { JSON_ADVICE, PAST_A_LIMIT } from '../../model/source-reasons.js';

/** Adds the likeliest cause to a diagnosis that was made from counts alone. */
export function explainFault(dataset: Dataset, crawl: number, { reason, detail }: CrawlFault): CrawlFault {
  if (reason !== 'empty') {
    const cause = commonestReason(dataset, crawl, [reason === 'blocked' ? 'refused' : 'failed']);
    if (cause && PAST_A_LIMIT.test(cause.reason)) {
      return { reason: 'empty', detail: `found no item, since an answer is past a limit${aside(cause)}` };
    }
    return { reason, detail: cause ? `${detail}: ${cause.reason} at ${new URL(cause.url).host}` : detail };
  }
  const sql = `SELECT url, reason, 1 AS count FROM pages WHERE +crawl = ? AND reason GLOB '${JSON_ADVICE}*'`;
  const json = dataset.prepare<[number], Reason>(sql).get(crawl);
  if (json) return { reason, detail: `${detail}${aside(json)}` };
  const judged = commonestJudgement(dataset, crawl);
  if (judged) {
    const remedy = 'see why with crawlctl inspect, and set BROWSER_ENABLED if scripts build the pages';
    return { reason, detail: `${detail}${aside(judged)}; ${remedy}` };
  }
  const hint =
    commonestReason(dataset, crawl, ['done', 'skipped', 'refused', 'failed']) ?? commonestIgnoredLink(dataset, crawl);
  return { reason, detail: `${detail}; check that a rule with a callback matches the site's links${aside(hint)}` };
}

function aside(hint: Reason | undefined): string {
  if (!hint) return '';
  return ` (${hint.url}${hint.count > 1 ? ` and ${hint.count - 1} more` : ''}: ${hint.reason})`;
}
