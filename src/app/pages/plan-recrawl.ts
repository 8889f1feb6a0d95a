import { createHash } from 'node:crypto';
import { identityOf } from '../../crawl/list/list-page.js';
import type { PageFilter } from '../../dataset/pages/page-filter.js';
import { type StalePage, stalestPages } from '../../dataset/pages/page-queries.js';
import { openPageStore, type PageStore } from '../../dataset/pages/page-store.js';
import type { Definition } from '../../model/definition.js';
import { pageStoreFile, type RetentionPolicy } from '../../model/page-lists.js';
import { UserError } from '../../model/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { type LoadedProject, loadProject } from '../definitions/load-project.js';
import { indexPublished } from './index-published.js';
import { type ListJob, listDefinition, type Pace, spiderListDefinition } from './list-job.js';
import type { PageScope } from './page-scope.js';
import type { StagedLists } from './staged-lists.js';

export interface RecrawlRequest extends PageScope, Pace {
  readonly urls?: readonly string[] | undefined;
  readonly policy?: RetentionPolicy | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly match?: string | undefined;
  readonly olderThanSeconds?: number | undefined;
  readonly includeGone?: boolean | undefined;
  readonly limit?: number | undefined;
}

export interface ChosenPage {
  readonly project: string;
  readonly spider: string | null;
  readonly url: string;
  readonly fetchedAt: string;
}

export interface RecrawlPlan {
  readonly jobs: readonly ListJob[];
  readonly total: number;
  readonly warnings: readonly string[];
}

/** Merges the projects' pages into one order. */
function* stalestOfAll(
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

/** Why a spider's pages are left alone, or null. */
function objectionTo(spider: string, loaded: LoadedProject, isAskedFor: boolean): string | null {
  const summary = loaded.spiders.find(({ name }) => name === spider);
  if (!summary) return 'it has no definition';
  if (summary.command !== null) return 'a command of its own crawls it';
  if (!summary.active && !isAskedFor) return 'it is inactive';
  return summary.invalid ?? summary.unsupported;
}

async function definitionFor(loaded: LoadedProject, spider: string | null, pace: Pace): Promise<Definition> {
  if (spider === null) return listDefinition('recrawl', loaded.config, pace);
  return spiderListDefinition(`recrawl-${spider}`, await loaded.definitionOf(spider), pace);
}

/** Stages the chosen pages, stalest first: one job for each project's listed pages, and one for each spider's. */
export async function planRecrawl(
  workspace: Workspace,
  store: Store,
  lists: StagedLists,
  request: RecrawlRequest,
  onChosen: (page: ChosenPage) => void = () => {},
): Promise<RecrawlPlan> {
  const { urls, policy, tags, match, olderThanSeconds, spider: named, limit } = request;
  const listedOnly = request.listedOnly || policy !== undefined;
  const projects = await indexPublished(workspace, store, { ...request, listedOnly });
  const loaded = new Map<string, LoadedProject>();
  for (const project of projects) loaded.set(project, await loadProject(workspace, store, project, {}));

  const identities = urls?.map(identityOf);
  const chosenBy = {
    identities,
    policy,
    tags,
    match,
    spider: named,
    listedOnly,
    includeGone: request.includeGone || !!urls,
  };
  const fetchedBefore = olderThanSeconds === undefined ? undefined : Date.now() - olderThanSeconds * 1000;
  // What is stalest changes as a recrawl goes on, so it resumes by its criteria. With a limit, they do not say enough.
  const key = createHash('sha256').update(JSON.stringify([chosenBy, olderThanSeconds]));
  const groups = new Map<string, { project: string; spider: string | null; objection: string | null }>();
  const unfound = new Set(identities);
  let total = 0;
  for (const [project, page] of stalestOfAll(workspace, projects, { ...chosenBy, fetchedBefore })) {
    const { spider, url } = page;
    const name = `${project}/${spider ?? ''}`;
    if (!groups.has(name)) {
      const isAskedFor = named !== undefined || urls !== undefined;
      groups.set(name, {
        project,
        spider,
        objection: spider && objectionTo(spider, loaded.get(project) as LoadedProject, isAskedFor),
      });
    }
    unfound.delete(page.identity);
    if (groups.get(name)?.objection) continue;
    lists.add(name, { url: page.loginUrl ?? url, trusted: page.trusted === 1, labels: null });
    if (limit !== undefined) key.update(url);
    onChosen({ project, spider, url, fetchedAt: new Date(page.fetchedAt).toISOString() });
    total += 1;
    if (total === limit) break;
  }
  const missing =
    total === limit ? [] : [...unfound].map((url) => `no stored page that passes the options has the URL ${url}`);
  if (missing.length > 0 && groups.size === 0) throw new UserError(`${missing[0]}; store it with crawlctl batch`);

  const order = { key: key.digest('hex'), languages: [], api: null };
  const jobs: ListJob[] = [];
  const warnings = [...missing];
  for (const [name, { project, spider, objection }] of groups) {
    if (objection) warnings.push(`the pages of ${name} are left out: ${objection}`);
    else {
      const definition = await definitionFor(loaded.get(project) as LoadedProject, spider, request);
      jobs.push({ project, definition, order: { ...order, name, spider } });
    }
  }
  return { jobs, total, warnings };
}
