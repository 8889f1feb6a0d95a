import type { ProjectReport, ReportEntry } from '../../model/fleet-report.js';
import type { SpiderSummary } from '../../model/project.js';
import type { SpiderState } from '../../model/spider-states.js';
import { REPORT_SECTIONS, type ReportSection } from '../../model/spider-states.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { hookWarningsIn } from '../hooks/hook-results.js';
import {
  type Classification,
  classify,
  DEFAULT_EXPECTED_WITHIN_MS,
  hasFaded,
  type ReportClock,
  type SpiderSituation,
} from './classify.js';
import { sharedCauses } from './shared-causes.js';
import { situationsIn } from './situations.js';

/** How a project's spiders stand now. */
export function projectReport(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly SpiderSummary[],
  expectedWithinMs: number = DEFAULT_EXPECTED_WITHIN_MS,
): ProjectReport {
  const classified = classifyAll(situationsIn(workspace, store, project, spiders), {
    now: Date.now(),
    expectedWithinMs,
  });
  return { ...reportOn(project, classified), warnings: hookWarningsIn(store, project) };
}

/** Those that a report covers. */
export function classifyAll(situations: readonly SpiderSituation[], clock: ReportClock): Classification[] {
  return situations
    .filter((situation) => !hasFaded(situation, clock.now))
    .map((situation) => classify(situation, clock))
    .filter(({ state }) => state !== 'inactive');
}

export function reportOn(project: string, classified: readonly Classification[]): ProjectReport {
  const entriesIn = (wanted: ReportSection | null): ReportEntry[] =>
    classified.filter(({ section }) => section === wanted).map(({ entry }) => entry);
  const lists = Object.fromEntries(REPORT_SECTIONS.map((section) => [section, entriesIn(section)])) as Record<
    ReportSection,
    ReportEntry[]
  >;
  return { project, ...lists, causes: sharedCauses(lists), warnings: [], healthy: entriesIn(null).length };
}

/** The spiders, of any projects, each with its state. */
export function withHealth<Spider extends SpiderSummary & { readonly project: string }>(
  workspace: Workspace,
  store: Store,
  spiders: readonly Spider[],
): (Spider & { readonly health: SpiderState })[] {
  const clock = { now: Date.now(), expectedWithinMs: DEFAULT_EXPECTED_WITHIN_MS };
  return [...new Set(spiders.map(({ project }) => project))].flatMap((project) => {
    const own = spiders.filter((spider) => spider.project === project);
    const states = new Map(
      situationsIn(workspace, store, project, own).map((each) => [each.spider, classify(each, clock).state]),
    );
    return own.map((spider) => ({ ...spider, health: states.get(spider.name) ?? 'new' }));
  });
}
