import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { newestCrawlIn } from '../../dataset/crawls.js';
import { heldCrawlIn } from '../../dataset/held.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { AcceptReply } from '../../model/api.js';
import { runtimeDir, type Workspace, workspacePath } from '../../model/workspace.js';
import { withCopyAhead } from '../../publish/files/latest-file.js';
import { completePublishing, publish } from '../../publish/files/move-draft.js';
import { claimOn, releaseAllClaims } from '../../store/claim-records.js';
import { acceptIntoHealth, spiderHealthOf } from '../../store/health-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { checkedName } from '../../text/names.js';
import { knownProjects, unknownProject } from '../definitions/known-projects.js';
import { SurvivorRecovery } from '../run/execute/survivor-recovery.js';
import { folderOf, inDataset, spidersThatEverHeld } from './held-crawls.js';

type Accepted = AcceptReply['accepted'][number];

interface CopyAhead {
  readonly crawl: number;
  readonly copy: string;
}

/** Publishes the held crawls of these spiders, or of the whole project. One that is refused stops no other. */
export async function acceptHeld(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly string[] | 'all',
): Promise<AcceptReply> {
  if (!existsSync(join(workspace.dataDir, checkedName('project', project)))) {
    const known = await knownProjects(workspace, store, {});
    if (!known.includes(project)) throw unknownProject(project, known);
  }
  const names =
    spiders === 'all'
      ? spidersThatEverHeld(workspace, project).filter((spider) => awaitsAcceptance(workspace, store, project, spider))
      : [...new Set(spiders.map((spider) => checkedName('spider', spider)))];
  const accepted: Accepted[] = [];
  const refused: AcceptReply['refused'][number][] = [];
  for (const spider of names) {
    try {
      await freeFromDeadRun(workspace, store, project, spider);
      const one = await acceptUnderLock(workspace, store, project, spider);
      if (one) accepted.push(one);
      else if (spiders !== 'all') throw new UserError(`it has no held crawl; see crawlctl report ${project}`);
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

async function freeFromDeadRun(workspace: Workspace, store: Store, project: string, spider: string): Promise<void> {
  const claim = claimOn(store, project, spider);
  if (!claim) return;
  const rethrow = (error: unknown): never => {
    throw error;
  };
  const recovery = new SurvivorRecovery(runtimeDir(workspace), (dead) => releaseAllClaims(store, dead), rethrow);
  if (!recovery.isAlive(claim.supervisor)) await recovery.settled();
}

/** No run can claim the spider while the transaction lasts. It holds up every run, so the file is copied before it. */
async function acceptUnderLock(
  workspace: Workspace,
  store: Store,
  project: string,
  spider: string,
): Promise<Accepted | null> {
  const folder = folderOf(workspace, project, spider);
  const accept = (ahead?: CopyAhead): Accepted | null =>
    store.writeTransaction(() => acceptOne(workspace, store, { project, spider }, ahead));
  const held = inDataset(folder, (dataset) => heldCrawlIn(dataset, folder));
  if (!held) return accept();
  return withCopyAhead(folder, join(folder, held.output), (copy) => accept({ crawl: held.id, copy }));
}

function acceptOne(
  workspace: Workspace,
  store: Store,
  { project, spider }: SpiderName,
  ahead?: CopyAhead,
): Accepted | null {
  const claim = claimOn(store, project, spider);
  if (claim) throw new UserError(`run ${claim.run} is crawling it now; wait for that crawl, or cancel it first`);
  const folder = folderOf(workspace, project, spider);
  return inDataset(folder, (dataset) => {
    const wasCutOff = Boolean(newestCrawlIn(dataset, 'publishing')?.hold);
    completePublishing(folder);
    const held = heldCrawlIn(dataset, folder);
    if (held) {
      const copy = ahead?.crawl === held.id ? ahead.copy : undefined;
      publish(folder, {
        crawl: held.id,
        draft: join(folder, held.output),
        copy,
        counts: held.counts,
        changes: held.changes,
      });
    }
    const published = newestCrawlIn(dataset, 'published');
    if (!published?.hold || !published.counts || !published.output) return null;
    const mended = acceptIntoHealth(store, project, spider, published.run);
    if (!held && !wasCutOff && !mended) return null;
    return { spider, items: published.counts.items, output: workspacePath(workspace, join(folder, published.output)) };
  });
}
