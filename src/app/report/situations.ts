import type { SpiderSummary } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { spiderHealthIn } from '../../store/health-records.js';
import { listingOf } from '../../store/listing-records.js';
import { pausedJobsIn, spidersUnderWay } from '../../store/live-jobs.js';
import { pauseMarksIn } from '../../store/mark-records.js';
import { mutesIn } from '../../store/mute-records.js';
import type { Store } from '../../store/store.js';
import { heldCrawlOf } from '../operate/held-crawls.js';
import type { Pause, SpiderSituation } from './classify.js';

function heldVersionOf(workspace: Workspace, project: string, spider: string): string | null | undefined {
  try {
    return heldCrawlOf(workspace, project, spider)?.version ?? null;
  } catch {
    // One spider's unreadable file must not hide the fleet. Its next job, or an accept, says what is wrong with it.
    return undefined;
  }
}

/** All that `classify` needs, by name: of each spider that is defined, has been run, is in a live run, or is in `more`. */
export function situationsIn(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly SpiderSummary[],
  more: Iterable<string> = [],
): SpiderSituation[] {
  const summaries = new Map(spiders.map((summary) => [summary.name, summary]));
  const healths = new Map(spiderHealthIn(store, project).map((health) => [health.spider, health]));
  const underWay = spidersUnderWay(store, project);
  const mutes = mutesIn(store, project);
  const isListingBroken = Boolean(listingOf(store, project)?.fault);
  const pauses = new Map<string, Pause>();
  for (const { spider, run, pausedAt } of pausedJobsIn(store, project)) pauses.set(spider, { since: pausedAt, run });
  for (const [spider, since] of pauseMarksIn(store, project)) pauses.set(spider, { since, run: null });
  return [...new Set([...summaries.keys(), ...healths.keys(), ...underWay, ...more])].sort().map((spider) => ({
    project,
    spider,
    summary: summaries.get(spider),
    health: healths.get(spider),
    isUnderWay: underWay.has(spider),
    pause: pauses.get(spider),
    mute: mutes.get(spider),
    isListingBroken,
    heldVersion:
      healths.get(spider)?.recent[0]?.reason === 'held' ? heldVersionOf(workspace, project, spider) : undefined,
  }));
}
