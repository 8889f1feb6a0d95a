// Brings what spiders have published into their project's page store when it is asked for, so that crawls pay nothing.
import { createReadStream, existsSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { identityOf } from '../../crawl/list/list-page.js';
import { ItemIndex, keepSpiders, type PublishedPage, type SourceFile } from '../../dataset/pages/index-items.js';
import { openPageStore } from '../../dataset/pages/page-store.js';
import { publishedFiles } from '../../dataset/queries/distinct-items.js';
import { checkedName, nearestName } from '../../model/names.js';
import { pageStoreFile } from '../../model/page-lists.js';
import { explainStorageFault } from '../../model/storage-fault.js';
import { UserError } from '../../model/user-error.js';
import { webUrl, withoutLogin } from '../../model/web-url.js';
import { counted } from '../../model/wording.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { openCatalogue } from '../definitions/catalogue.js';
import { knownProjects, unknownProject } from '../definitions/known-projects.js';
import { foldersIn } from '../named-folders.js';
import { tidyTags } from './page-options.js';
import { projectsWithPages } from './page-projects.js';

const CHARACTERS_PER_COMMIT = 1_000_000;

export interface PageScope {
  /** Absent for every project. */
  readonly project?: string | undefined;
  readonly spider?: string | undefined;
  readonly listedOnly?: boolean | undefined;
  /** Told of indexing that may take a while. */
  readonly notice?: ((message: string) => void) | undefined;
}

/** An external command may write anything. What names no web page is passed over. */
function pageOfLine(line: string, fileTime: number): PublishedPage | null {
  let item: Record<string, unknown> | null;
  try {
    item = JSON.parse(line);
  } catch {
    return null;
  }
  const url = typeof item?.url === 'string' ? webUrl(item.url) : null;
  if (item === null || url === null) return null;
  const scrapedAt = typeof item.scraped_at === 'string' ? Date.parse(item.scraped_at) : Number.NaN;
  return {
    identity: identityOf(url),
    url: withoutLogin(url),
    fetchedAt: Math.min(scrapedAt || fileTime, Date.now()),
    items: [item],
  };
}

/** Returns false if another process has moved the file on, which leaves the rest to be read from its place. */
async function indexRest(index: ItemIndex, file: string, start: SourceFile): Promise<boolean> {
  const fileTime = Math.round(statSync(file).mtimeMs);
  const input = createReadStream(file);
  const found = new Map<string, PublishedPage>();
  let [from, lines, characters] = [start, 0, 0];
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      lines += 1;
      const page = lines > start.lines ? pageOfLine(line, fileTime) : null;
      if (page === null) continue;
      if (characters >= CHARACTERS_PER_COMMIT && !found.has(page.identity)) {
        const to = { ...from, lines: lines - 1 };
        if (!index.add(from, to, found.values())) return false;
        found.clear();
        [from, characters] = [to, 0];
      }
      characters += line.length;
      if (found.has(page.identity)) found.get(page.identity)?.items.push(...page.items);
      else found.set(page.identity, page);
    }
    return index.add(from, { ...from, lines, complete: 1 }, found.values());
  } finally {
    input.destroy();
  }
}

async function indexProject(workspace: Workspace, store: Store, project: string, scope: PageScope): Promise<void> {
  const spiders = foldersIn(join(workspace.dataDir, project))
    .map((name) => ({ name, folder: spiderDataDir(workspace, project, name) }))
    // Newest first, so that older versions of a page are passed over rather than indexed and replaced.
    .map(({ name, folder }) => ({ name, folder, files: publishedFiles(folder).map((file) => relative(folder, file)) }))
    .filter(({ files }) => files.length > 0);
  const path = pageStoreFile(workspace, project);
  if (spiders.length === 0 && !existsSync(path)) return;
  const { entries } = await openCatalogue(workspace, store, project);
  const tags = new Map(entries.map(({ name, facts }) => [name, tidyTags(facts.tags ?? [])]));
  const pages = openPageStore(path);
  try {
    // All of this can be read again from the files.
    pages.pragma('synchronous = NORMAL');
    keepSpiders(pages, new Set(spiders.map(({ name }) => name)));
    for (const { name, folder, files } of spiders.filter(({ name }) => name === (scope.spider ?? name))) {
      const index = new ItemIndex(pages, name, tags.get(name) ?? []);
      const unread = index.unread(files);
      if (unread.length > 0) scope.notice?.(`Indexing ${counted(unread.length, 'new file')} of ${project}/${name}.`);
      for (const file of unread) {
        let source = index.sourceFile(file);
        while (!source.complete && !(await indexRest(index, join(folder, file), source)))
          source = index.sourceFile(file);
      }
    }
  } catch (error) {
    throw explainStorageFault(error, path);
  } finally {
    pages.close();
  }
}

async function checkScope(workspace: Workspace, store: Store, withData: string[], scope: PageScope): Promise<string[]> {
  const project = scope.project === undefined ? undefined : checkedName('project', scope.project);
  if (project !== undefined && !withData.includes(project)) {
    const known = await knownProjects(workspace, store, {});
    if (!known.includes(project)) throw unknownProject(project, [...new Set([...withData, ...known])]);
    return [];
  }
  const projects = project === undefined ? withData : [project];
  if (scope.spider === undefined) return projects;
  const spiders = projects.flatMap((owner) => foldersIn(join(workspace.dataDir, owner)).map((name) => ({ name })));
  if (spiders.some(({ name }) => name === scope.spider)) return projects;
  const nearest = nearestName(
    scope.spider,
    spiders.map(({ name }) => name),
  );
  const remedy = nearest === undefined ? 'see crawlctl list' : `did you mean ${nearest}?`;
  throw new UserError(`no spider called ${JSON.stringify(scope.spider)} has crawled anything; ${remedy}`);
}

/** Brings the page stores of a scope up to date, and returns the projects that have one. */
export async function indexPublished(workspace: Workspace, store: Store, scope: PageScope): Promise<string[]> {
  const projects = await checkScope(workspace, store, foldersIn(workspace.dataDir), scope);
  if (!scope.listedOnly) for (const project of projects) await indexProject(workspace, store, project, scope);
  return projects.flatMap((project) => projectsWithPages(workspace, project));
}
