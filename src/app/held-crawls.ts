import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { newestCrawlIn } from '../dataset/crawls.js';
import { heldCrawlIn } from '../dataset/held.js';
import { type Dataset, datasetFile, withDataset } from '../dataset/open-dataset.js';
import { completePublishing, publish } from '../dataset/publish.js';
import { describeHold } from '../dataset/safety-checks.js';
import type { HeldCrawl } from '../model/held-crawl.js';
import { checkedName, isValidName } from '../model/names.js';
import { explainStorageFault } from '../model/storage-fault.js';
import { errorMessage, UserError } from '../model/user-error.js';
import { runtimeDir, spiderDataDir, type Workspace, workspacePath } from '../model/workspace.js';
import { claimOn, releaseAllClaims } from '../store/claim-records.js';
import { acceptIntoStanding, standingOf } from '../store/standing-records.js';
import type { Store } from '../store/store.js';
import { knownProjects, unknownProject } from './definitions/known-projects.js';
import { SurvivorRecovery } from './run/survivor-recovery.js';

export interface Acceptance {
  readonly project: string;
  /** `output` is relative to the workspace, where it lies inside. */
  readonly accepted: { readonly spider: string; readonly items: number; readonly output: string }[];
  readonly refused: { readonly spider: string; readonly detail: string }[];
}

/** Null, and nothing is created, for a spider that has no data. */
function inDataset<Result>(folder: string, work: (dataset: Dataset) => Result): Result | null {
  try {
    return existsSync(datasetFile(folder)) ? withDataset(folder, work) : null;
  } catch (error) {
    throw explainStorageFault(error, datasetFile(folder));
  }
}

function folderOf(workspace: Workspace, project: string, spider: string): string {
  return spiderDataDir(workspace, checkedName('project', project), checkedName('spider', spider));
}

export function heldCrawlOf(workspace: Workspace, project: string, spider: string): HeldCrawl | null {
  const folder = folderOf(workspace, project, spider);
  const held = hasEverHeld(folder) ? inDataset(folder, (dataset) => heldCrawlIn(dataset, folder)) : null;
  if (!held) return null;
  const { run, finishedAt, savedAt, counts, changes, hold, output } = held;
  const heldAt = new Date(finishedAt ?? savedAt).toISOString();
  const file = workspacePath(workspace, join(folder, output));
  return { project, spider, run, heldAt, items: counts.items, changes, ...hold, detail: describeHold(hold), file };
}

/** Saves opening thousands of datasets. */
function hasEverHeld(folder: string): boolean {
  return existsSync(join(folder, 'held'));
}

function spidersThatEverHeld(workspace: Workspace, project: string): string[] {
  const folder = join(workspace.dataDir, checkedName('project', project));
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => isValidName(name) && hasEverHeld(join(folder, name)));
}

export function heldCrawlsIn(workspace: Workspace, project: string): HeldCrawl[] {
  return spidersThatEverHeld(workspace, project).flatMap((spider) => heldCrawlOf(workspace, project, spider) ?? []);
}

/** Publishes the held crawls of these spiders, or of the whole project. One that is refused stops no other. */
export async function acceptHeld(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly string[] | 'all',
): Promise<Acceptance> {
  if (!existsSync(join(workspace.dataDir, checkedName('project', project)))) {
    const known = await knownProjects(workspace, store, {});
    if (!known.includes(project)) throw unknownProject(project, known);
  }
  const names =
    spiders === 'all'
      ? spidersThatEverHeld(workspace, project).filter((spider) => awaitsAcceptance(workspace, store, project, spider))
      : [...new Set(spiders.map((spider) => checkedName('spider', spider)))];
  const acceptance: Acceptance = { project, accepted: [], refused: [] };
  for (const spider of names) {
    try {
      await freeFromDeadRun(workspace, store, project, spider);
      // No run can claim the spider while this transaction lasts.
      const accepted = store.writeTransaction(() => acceptOne(workspace, store, project, spider));
      if (accepted) acceptance.accepted.push(accepted);
      else if (spiders !== 'all') throw new UserError(`it has no held crawl; see crawlctl report ${project}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      acceptance.refused.push({ spider, detail: errorMessage(error) });
    }
  }
  return acceptance;
}

/** A held standing without a held file is what a killed acceptance leaves. */
function awaitsAcceptance(workspace: Workspace, store: Store, project: string, spider: string): boolean {
  const standsHeld = standingOf(store, project, spider)?.recent[0]?.reason === 'held';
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

function acceptOne(
  workspace: Workspace,
  store: Store,
  project: string,
  spider: string,
): Acceptance['accepted'][number] | null {
  const claim = claimOn(store, project, spider);
  if (claim) throw new UserError(`run ${claim.run} is crawling it now; wait for that crawl, or cancel it first`);
  const folder = folderOf(workspace, project, spider);
  return inDataset(folder, (dataset) => {
    const wasCutOff = Boolean(newestCrawlIn(dataset, 'publishing')?.hold);
    completePublishing(folder);
    const held = heldCrawlIn(dataset, folder);
    if (held)
      publish(folder, { crawl: held.id, draft: join(folder, held.output), counts: held.counts, changes: held.changes });
    const published = newestCrawlIn(dataset, 'published');
    if (!published?.hold || !published.counts || !published.output) return null;
    const mended = acceptIntoStanding(store, project, spider, published.run);
    if (!held && !wasCutOff && !mended) return null;
    return { spider, items: published.counts.items, output: workspacePath(workspace, join(folder, published.output)) };
  });
}
