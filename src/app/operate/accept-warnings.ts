import { withDataset } from '../../dataset/open-dataset.js';
import { acceptProfile, latestProfile } from '../../dataset/profiles.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { UserError } from '../../errors/user-error.js';
import type { Acceptance } from '../../model/routes/spider-routes.js';
import type { Warning } from '../../model/warnings.js';
import type { Workspace } from '../../model/workspace.js';
import { acceptWarnings, type StoredHealth, spiderHealthIn, spiderHealthOf } from '../../store/health-records.js';
import { jobOf } from '../../store/job-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { folderOf } from './held-crawls.js';

export type SortedWarnings = Pick<Acceptance, 'cleared' | 'standing'>;

export const WHY_STANDING = 'accepting moves no limit in safetyChecks, and mends no delivery or hook';

function isDegraded({ recent, warnings }: StoredHealth): boolean {
  return recent[0]?.reason === null && warnings.length > 0;
}

export function degradedIn(store: Store, project: string): StoredHealth[] {
  return spiderHealthIn(store, project).filter(isDegraded);
}

/** Only what a comparison with the spider's usual crawls found can become usual. */
export function sortWarnings(workspace: Workspace, { project, spider, warnings }: StoredHealth): SortedWarnings {
  const findings = readDataset(folderOf(workspace, project, spider), latestProfile)?.findings ?? [];
  const stands = ({ check, message }: Warning): boolean =>
    check === 'delivery' ||
    check === 'hook' ||
    findings.some((finding) => finding.isLimit && finding.check === check && message.startsWith(finding.message));
  return { cleared: warnings.filter((warning) => !stands(warning)), standing: warnings.filter(stands) };
}

/** Takes a degraded spider's latest crawl as its new normal. Null for any other spider. The caller holds its claim. */
export function acceptDegraded(workspace: Workspace, store: Store, { project, spider }: SpiderName): Acceptance | null {
  const health = spiderHealthOf(store, project, spider);
  const latest = health?.recent[0];
  if (!health || !latest || !isDegraded(health)) return null;
  const { cleared, standing } = sortWarnings(workspace, health);
  if (cleared.length === 0)
    throw new UserError(`${WHY_STANDING}: ${standing.map(({ message }) => message).join('; ')}`);
  // The spider's file comes first, so that a kill in between leaves it degraded, and it can be accepted again.
  withDataset(folderOf(workspace, project, spider), (dataset) => acceptProfile(dataset));
  store.writeTransaction(() => acceptWarnings(store, spiderHealthOf(store, project, spider) ?? health, standing));
  const output = jobOf(store, latest.run, spider)?.output ?? null;
  return { spider, published: false, items: latest.items, output, cleared, standing };
}
