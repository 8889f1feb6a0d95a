import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { newestCrawlIn } from '../../dataset/crawls.js';
import { datasetFile } from '../../dataset/open-dataset.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { Acceptance, AcceptReply } from '../../model/api.js';
import { type Workspace, workspacePath } from '../../model/workspace.js';
import { publish } from '../../publish/publish.js';
import { acceptIntoHealth, spiderHealthOf } from '../../store/health-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { checkedName } from '../../text/names.js';
import { knownProjects, unknownProject } from '../definitions/known-projects.js';
import { acceptDegraded, degradedIn, sortWarnings } from './accept-warnings.js';
import { withSpiderClaimed } from './claim-spider.js';
import { folderOf, spidersThatEverHeld } from './held-crawls.js';

/**
 * Publishes these spiders' held crawls, and takes the warnings of those that are degraded as normal. `all` is every held
 * crawl, and takes the degraded spiders only on request. One that is refused stops no other.
 */
export async function acceptSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly string[] | 'all',
  { degraded = false }: { readonly degraded?: boolean | undefined } = {},
): Promise<AcceptReply> {
  if (!existsSync(join(workspace.dataDir, checkedName('project', project)))) {
    const known = await knownProjects(workspace, store, {});
    if (!known.includes(project)) throw unknownProject(project, known);
  }
  const names =
    spiders === 'all'
      ? [
          ...spidersThatEverHeld(workspace, project).filter((spider) =>
            awaitsAcceptance(workspace, store, project, spider),
          ),
          ...(degraded ? degradedIn(store, project).map(({ spider }) => spider) : []),
        ]
      : spiders.map((spider) => checkedName('spider', spider));
  const takesWarnings = degraded || spiders !== 'all';
  const accepted: Acceptance[] = [];
  const refused: AcceptReply['refused'][number][] = [];
  for (const spider of new Set(names)) {
    try {
      const name = { project, spider };
      const one = await withSpiderClaimed(
        workspace,
        store,
        name,
        async () =>
          (await acceptHeld(workspace, store, name)) ?? (takesWarnings ? acceptDegraded(workspace, store, name) : null),
      );
      if (one) accepted.push(one);
      else if (spiders !== 'all')
        throw new UserError(`it has no held crawl and is not degraded; see crawlctl report ${project}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused.push({ spider, detail: errorMessage(error) });
    }
  }
  return { project, accepted, refused };
}

/** A killed `accept` can leave a spider on record as held although its file is published. */
function awaitsAcceptance(workspace: Workspace, store: Store, project: string, spider: string): boolean {
  const standsHeld = spiderHealthOf(store, project, spider)?.recent[0]?.reason === 'held';
  return standsHeld || readdirSync(join(folderOf(workspace, project, spider), 'held')).length > 0;
}

async function acceptHeld(
  workspace: Workspace,
  store: Store,
  { project, spider }: SpiderName,
): Promise<Acceptance | null> {
  const folder = folderOf(workspace, project, spider);
  if (!existsSync(datasetFile(folder))) return null;
  const moved = await publish({ from: 'held', project, spider, folder });
  const published = readDataset(folder, (dataset) => newestCrawlIn(dataset, 'published'));
  if (!published?.hold || !published.counts || !published.output) return null;
  const health = spiderHealthOf(store, project, spider);
  const warnings =
    health?.recent[0]?.run === published.run ? sortWarnings(workspace, health) : { cleared: [], standing: [] };
  const mended = store.writeTransaction(() => acceptIntoHealth(store, project, spider, published.run));
  if (!moved && !mended) return null;
  const output = workspacePath(workspace, join(folder, published.output));
  return { spider, published: true, items: published.counts.items, output, ...warnings };
}
