import { createHash } from 'node:crypto';
import { identityOf } from '../../crawl/batch/list-page.js';
import { definitionHash } from '../../crawl/checkpoint-plan.js';
import { recordSettingsOf } from '../../crawl/finish-crawl.js';
import type { PageFilter } from '../../dataset/pages/page-filter.js';
import { UserError } from '../../errors/user-error.js';
import type { RetentionPolicy } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { type LoadedProject, loadProject } from '../definitions/load-project.js';
import { indexPublished } from './index-published.js';
import { type ListJob, listDefinition, type Pace, spiderListDefinition } from './list-job.js';
import type { PageScope } from './page-scope.js';
import type { StagedLists } from './staged-lists.js';
import { stalestOfAll } from './stalest-pages.js';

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

/** Why a spider's pages are left alone, or null. */
function objectionTo(spider: string, loaded: LoadedProject, isAskedFor: boolean): string | null {
  const summary = loaded.spiders.find(({ name }) => name === spider);
  if (!summary) return 'it has no definition';
  if (summary.command !== null) return 'a command of its own crawls it';
  if (!summary.active && !isAskedFor) return 'it is inactive';
  return summary.invalid ?? summary.unsupported;
}

/** The pages of one spider, or a project's listed pages. */
interface Group {
  readonly project: string;
  readonly spider: string | null;
  readonly loaded: LoadedProject;
  readonly objection: string | null;
}

function groupOf(project: string, spider: string | null, loaded: LoadedProject, request: RecrawlRequest): Group {
  const isAskedFor = request.spider !== undefined || request.urls !== undefined;
  return { project, spider, loaded, objection: spider && objectionTo(spider, loaded, isAskedFor) };
}

/** All but the age, which moves with the clock. */
function criteriaOf(request: RecrawlRequest): PageFilter {
  const { urls, policy, tags, match, spider } = request;
  const listedOnly = request.listedOnly || policy !== undefined;
  const includeGone = request.includeGone || !!urls;
  return { identities: urls?.map(identityOf), policy, tags, match, spider, listedOnly, includeGone };
}

async function jobsFor(groups: ReadonlyMap<string, Group>, key: string, pace: Pace): Promise<ListJob[]> {
  const jobs: ListJob[] = [];
  for (const [name, { project, spider, loaded, objection }] of groups) {
    if (objection) continue;
    const order = { key, languages: [], api: null, name, spider };
    const own = spider === null ? null : await loaded.definitionOf(spider);
    if (own === null) jobs.push({ project, definition: listDefinition('recrawl', loaded.config, pace), order });
    else {
      const definition = spiderListDefinition(`recrawl-${spider}`, own, pace);
      jobs.push({
        project,
        definition,
        order: { ...order, definitionHash: definitionHash(own) },
        record: recordSettingsOf(own),
      });
    }
  }
  return jobs;
}

/** Stages the chosen pages, stalest first: one job for each project's listed pages, and one for each spider's. */
export async function planRecrawl(
  workspace: Workspace,
  store: Store,
  lists: StagedLists,
  request: RecrawlRequest,
  onChosen: (page: ChosenPage) => void = () => {},
): Promise<RecrawlPlan> {
  const { olderThanSeconds, limit } = request;
  const chosenBy = criteriaOf(request);
  const projects = await indexPublished(workspace, store, { ...request, listedOnly: chosenBy.listedOnly });
  const loaded = new Map<string, LoadedProject>();
  for (const project of projects) loaded.set(project, await loadProject(workspace, store, project, {}));

  const fetchedBefore = olderThanSeconds === undefined ? undefined : Date.now() - olderThanSeconds * 1000;
  // The stalest pages change as a recrawl goes on, so its checkpoint is matched by its criteria, unless a limit cuts the list.
  const key = createHash('sha256').update(JSON.stringify([chosenBy, olderThanSeconds]));
  const groups = new Map<string, Group>();
  const unfound = new Set(chosenBy.identities);
  let total = 0;
  for (const [project, page] of stalestOfAll(workspace, projects, { ...chosenBy, fetchedBefore })) {
    const { spider, url } = page;
    const name = `${project}/${spider ?? ''}`;
    const group = groups.get(name) ?? groupOf(project, spider, loaded.get(project) as LoadedProject, request);
    groups.set(name, group);
    unfound.delete(page.identity);
    if (group.objection) continue;
    lists.add(name, { url: page.loginUrl ?? url, trusted: page.trusted === 1, labels: null });
    if (limit !== undefined) key.update(url);
    onChosen({ project, spider, url, fetchedAt: new Date(page.fetchedAt).toISOString() });
    total += 1;
    if (total === limit) break;
  }
  const missing =
    total === limit ? [] : [...unfound].map((url) => `no stored page that passes the options has the URL ${url}`);
  if (missing.length > 0 && groups.size === 0) throw new UserError(`${missing[0]}; store it with crawlctl batch`);

  const leftOut = [...groups].flatMap(([name, { objection }]) =>
    objection ? `the pages of ${name} are left out: ${objection}` : [],
  );
  return { jobs: await jobsFor(groups, key.digest('hex'), request), total, warnings: [...missing, ...leftOut] };
}
