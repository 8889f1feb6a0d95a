import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newestCrawlIn } from '../../dataset/crawls.js';
import { datasetFile } from '../../dataset/open-dataset.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { Acceptance, AcceptReply, AcceptRequest } from '../../model/routes/spider-routes.js';
import { type Workspace, workspacePath } from '../../model/workspace.js';
import { publish } from '../../publish/publish.js';
import { acceptIntoHealth, spiderHealthOf } from '../../store/health-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { checkedName } from '../../text/names.js';
import { knownProjects, unknownProject } from '../definitions/known-projects.js';
import { deliverOwed } from '../delivery/deliver.js';
import { bySpider, type SpiderDeliveries, withDeliveries } from '../delivery/delivery-warnings.js';
import { AcceptHooks } from '../hooks/accept-hooks.js';
import { acceptDegraded, degradedIn, sortWarnings } from './accept-warnings.js';
import { withSpiderClaimed } from './claim-spider.js';
import { folderOf, heldCrawlOf, spidersThatEverHeld } from './held-crawls.js';

export interface AcceptManner {
  readonly degraded?: boolean | undefined;
  readonly shown?: AcceptRequest['shown'];
  /** Answer after this long, though hooks or deliveries are still running. By default, wait for them. */
  readonly hookWaitMs?: number;
}

/**
 * Publishes these spiders' held crawls, and takes the warnings of those that are degraded as normal. `all` is every held
 * crawl, and takes the degraded spiders only on request. One that is refused stops no other.
 */
export async function acceptSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly string[] | 'all',
  { degraded = false, shown = {}, hookWaitMs }: AcceptManner = {},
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
  const hooks = await AcceptHooks.open(workspace, store, project);
  async function acceptOne(spider: string): Promise<void> {
    try {
      const name = { project, spider };
      const one = await withSpiderClaimed(workspace, store, name, async () => {
        if (Object.hasOwn(shown, spider)) requireShown(workspace, store, name, shown[spider]);
        return (
          (await acceptHeld(workspace, store, name, hooks)) ??
          (takesWarnings ? acceptDegraded(workspace, store, name) : null)
        );
      });
      if (one) accepted.push(one);
      else if (spiders !== 'all')
        throw new UserError(`it has no held crawl and is not degraded; see crawlctl report ${project}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused.push({ spider, detail: errorMessage(error) });
    }
  }
  let deliveries = new Map<string, SpiderDeliveries>();
  async function deliver(): Promise<void> {
    const published = accepted.filter((one) => one.published).map(({ spider }) => spider);
    if (published.length === 0) return;
    // What a faulty project.json keeps from being sent stays owed.
    const reply = await deliverOwed(workspace, store, project, { spiders: published }).catch(() => null);
    deliveries = bySpider(published, reply?.results ?? [], reply !== null);
  }
  const complete = (one: Acceptance): Acceptance => {
    const tried = deliveries.get(one.spider);
    const delivered = tried ? { ...one, standing: withDeliveries(one.standing, project, tried) } : one;
    return hooks?.complete(delivered) ?? delivered;
  };
  try {
    for (const spider of new Set(names)) await acceptOne(spider);
  } finally {
    const ended = Promise.all([hooks?.run(), deliver()]);
    await (hookWaitMs === undefined ? ended : Promise.race([ended, sleep(hookWaitMs, null, { ref: false })]));
  }
  return { project, accepted: accepted.map(complete), refused };
}

/** The operator has judged one crawl, and must not be taken to have judged whichever is there now. */
function requireShown(workspace: Workspace, store: Store, { project, spider }: SpiderName, shown?: string): void {
  const current =
    heldCrawlOf(workspace, project, spider)?.version ?? spiderHealthOf(store, project, spider)?.recent[0]?.run;
  if (current !== shown)
    throw new UserError(
      'the crawl that was shown has been replaced or changed since, so nothing was accepted; review it again',
    );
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
  hooks: AcceptHooks | null,
): Promise<Acceptance | null> {
  const folder = folderOf(workspace, project, spider);
  if (!existsSync(datasetFile(folder))) return null;
  const moved = await publish({ from: 'held', project, spider, folder });
  const published = readDataset(folder, (dataset) => newestCrawlIn(dataset, 'published'));
  if (!published?.hold || !published.counts || !published.output) return null;
  const health = spiderHealthOf(store, project, spider);
  const warnings =
    health?.recent[0]?.run === published.run ? sortWarnings(workspace, health) : { cleared: [], standing: [] };
  const output = workspacePath(workspace, join(folder, published.output));
  const accepted = { spider, published: true, items: published.counts.items, output, ...warnings };
  return store.writeTransaction(() => {
    if (!acceptIntoHealth(store, project, spider, published.run) && !moved) return null;
    hooks?.owe(published.run, accepted);
    return accepted;
  });
}
