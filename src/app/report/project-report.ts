import type { ProjectReport } from '../../model/fleet-report.js';
import type { SpiderSummary } from '../../model/project.js';
import { spiderHealthIn } from '../../store/health-records.js';
import { spidersUnderWay } from '../../store/live-jobs.js';
import { pausedSpiders } from '../../store/mark-records.js';
import type { Store } from '../../store/store.js';
import { classifySpiders, DEFAULT_EXPECTED_WITHIN_MS } from './classify.js';

/** How a project's spiders stand now. */
export function projectReport(
  store: Store,
  project: string,
  spiders: readonly SpiderSummary[],
  expectedWithinMs: number = DEFAULT_EXPECTED_WITHIN_MS,
): ProjectReport {
  return classifySpiders(project, spiders, spiderHealthIn(store, project), {
    now: Date.now(),
    expectedWithinMs,
    underWay: spidersUnderWay(store, project),
    paused: pausedSpiders(store, project),
  });
}
