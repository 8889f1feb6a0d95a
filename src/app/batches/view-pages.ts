import { newestHeads, wholePages } from '../../dataset/pages/page-queries.js';
import { countPages } from '../../dataset/pages/page-statistics.js';
import { openPageStoreToRead, withPageStore } from '../../dataset/pages/page-store.js';
import { pageStoreFile } from '../../model/page-lists.js';
import type { PageHead, PageStats, StoredPage } from '../../model/page-views.js';
import type { Workspace } from '../../model/workspace.js';
import { projectsWithPages } from './page-projects.js';

const TOP_TAGS = 10;

/** The largest first. */
function summed(groups: readonly (readonly [string, number])[]): [string, number][] {
  const sums = new Map<string, number>();
  for (const [key, count] of groups) sums.set(key, (sums.get(key) ?? 0) + count);
  return [...sums].sort(([a, left], [b, right]) => right - left || (a < b ? -1 : 1));
}

/** Of one project, or of all. */
export function pageStats(workspace: Workspace, project?: string): PageStats {
  const counts = projectsWithPages(workspace, project).map((name) =>
    withPageStore(pageStoreFile(workspace, name), 'read', countPages),
  );
  const sum = (key: 'listed' | 'fromSpiders' | 'gone' | 'bytes'): number =>
    counts.reduce((all, one) => all + one[key], 0);
  const grouped = (key: 'byPolicy' | 'byTag' | 'byDay'): [string, number][] =>
    summed(counts.flatMap((one) => one[key]));
  return {
    listed: sum('listed'),
    fromSpiders: sum('fromSpiders'),
    gone: sum('gone'),
    bytes: sum('bytes'),
    policies: grouped('byPolicy').map(([policy, pages]) => ({ policy, pages })),
    topTags: grouped('byTag')
      .slice(0, TOP_TAGS)
      .map(([tag, pages]) => ({ tag, pages })),
    recentActivity: grouped('byDay')
      .sort(([a], [b]) => (a < b ? 1 : -1))
      .map(([date, pages]) => ({ date, pages })),
  };
}

/** The listed pages that were stored last, in one project or in all. */
export function newestPages(workspace: Workspace, limit: number, project?: string): PageHead[] {
  return projectsWithPages(workspace, project)
    .flatMap((name) =>
      withPageStore(pageStoreFile(workspace, name), 'read', (pages) =>
        newestHeads(pages, name, { listedOnly: true, includeGone: true }, limit),
      ),
    )
    .sort((a, b) => Date.parse(b.storedAt) - Date.parse(a.storedAt))
    .slice(0, limit);
}

/** A project's listed pages with their text, gone ones too, one at a time. */
export function* listedPages(workspace: Workspace, project: string): Generator<StoredPage> {
  if (projectsWithPages(workspace, project).length === 0) return;
  const pages = openPageStoreToRead(pageStoreFile(workspace, project));
  try {
    yield* wholePages(pages, project, { listedOnly: true, includeGone: true });
  } finally {
    pages.close();
  }
}
