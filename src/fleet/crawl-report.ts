import type { CrawlReport } from '../model/crawl-messages.js';
import { FAILURE_REASONS } from '../model/reasons.js';

/** Null for a line that is no report. Checked by hand, since loading a schema library would slow every start. */
export function parseCrawlReport(line: string): CrawlReport | null {
  try {
    const report: CrawlReport = JSON.parse(line);
    if (!Number.isFinite(report.counts.pages) || !Number.isFinite(report.counts.items)) return null;
    if (report.type !== 'result') return report.type === 'progress' ? report : null;
    const { output, failure } = report;
    if (output !== null && typeof output !== 'string') return null;
    return !failure || (FAILURE_REASONS.includes(failure.reason) && typeof failure.detail === 'string') ? report : null;
  } catch {
    return null;
  }
}
