import type { PageFilter } from '../../dataset/pages/page-filter.js';
import { type StalePage, stalestPages } from '../../dataset/pages/page-queries.js';
import { openPageStore, type PageStore } from '../../dataset/pages/page-store.js';
import { pageStoreFile } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';

/** Merges the projects' pages into one order. */
export function* stalestOfAll(
  workspace: Workspace,
  projects: readonly string[],
  filter: PageFilter,
): Generator<[string, StalePage]> {
  const opened: { project: string; pages: PageStore; rest?: Iterator<StalePage>; next?: StalePage }[] = [];
  try {
    for (const project of projects) opened.push({ project, pages: openPageStore(pageStoreFile(workspace, project)) });
    for (const one of opened) {
      one.rest = stalestPages(one.pages, filter);
      one.next = one.rest.next().value;
    }
    const age = ({ next }: { next?: StalePage }): number => next?.checkedAt ?? Number.POSITIVE_INFINITY;
    while (opened.length > 0) {
      const stalest = opened.reduce((best, one) => (age(one) < age(best) ? one : best));
      if (!stalest.next) return;
      yield [stalest.project, stalest.next];
      stalest.next = stalest.rest?.next().value;
    }
  } finally {
    for (const { pages, rest } of opened) {
      rest?.return?.();
      pages.close();
    }
  }
}
