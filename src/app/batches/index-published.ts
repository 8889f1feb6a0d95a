// Brings what spiders have published into their project's page store when it is asked for, so that crawls pay nothing.

import { createReadStream, existsSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { identityOf } from '../../crawl/batch/list-page.js';
import { ItemIndex, keepSpiders, type PublishedPage, type SourceFile } from '../../dataset/pages/index-items.js';
import { openPageStore, openPageStoreToRead, type PageStore } from '../../dataset/pages/page-store.js';
import { parseItem } from '../../dataset/queries/item-batches.js';
import { publishedFiles } from '../../dataset/queries/published-files.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { goneRecords } from '../../dataset/record/find-record.js';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { pageStoreFile } from '../../model/page-lists.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { webUrl, withoutLogin } from '../../text/web-url.js';
import { counted } from '../../text/wording.js';
import { openCatalogue } from '../definitions/catalogue.js';
import { foldersIn } from '../workspace/named-folders.js';
import { tidyTags } from './page-options.js';
import { projectsWithPages } from './page-projects.js';
import { type PageScope, projectsInScope } from './page-scope.js';

const CHARACTERS_PER_COMMIT = 1_000_000;

/** An external command may write anything. What names no web page is passed over. */
function pageOfLine(line: string, fileTime: number): PublishedPage | null {
  const item = parseItem(line.trimStart());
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

/** `read` gets the connection that indexed, since in a read-only workspace the index is in a copy that goes with it. */
export async function indexProject(
  workspace: Workspace,
  store: Store,
  project: string,
  scope: PageScope,
  read?: (pages: PageStore) => void | Promise<void>,
): Promise<void> {
  const spiders = (scope.listedOnly ? [] : foldersIn(join(workspace.dataDir, project)))
    .map((name) => ({ name, folder: spiderDataDir(workspace, project, name) }))
    // Newest first, so that older versions of a page are passed over rather than indexed and replaced.
    .map(({ name, folder }) => ({ name, folder, files: publishedFiles(folder).map((file) => relative(folder, file)) }))
    .filter(({ files }) => files.length > 0);
  const path = pageStoreFile(workspace, project);
  if (spiders.length === 0 && !existsSync(path)) return;
  const entries = scope.listedOnly ? [] : (await openCatalogue(workspace, store, project)).entries;
  const tags = new Map(entries.map(({ name, facts }) => [name, tidyTags(facts.tags ?? [])]));
  const pages = read ? openPageStoreToRead(path) : openPageStore(path);
  try {
    // All of this can be read again from the files.
    pages.pragma('synchronous = NORMAL');
    if (!scope.listedOnly) keepSpiders(pages, new Set(spiders.map(({ name }) => name)));
    for (const { name, folder, files } of spiders.filter(({ name }) => name === (scope.spider ?? name))) {
      const index = new ItemIndex(pages, name, tags.get(name) ?? []);
      const unread = index.unread(files);
      if (unread.length > 0) scope.notice?.(`Indexing ${counted(unread.length, 'new file')} of ${project}/${name}.`);
      for (const file of unread) {
        let source = index.sourceFile(file);
        while (!source.complete && !(await indexRest(index, join(folder, file), source)))
          source = index.sourceFile(file);
      }
      const gone = unread.length > 0 ? readDataset(folder, goneRecords) : null;
      if (gone?.length) index.markGone(gone.map(({ url, goneAt }) => [identityOf(url), goneAt]));
    }
    await read?.(pages);
  } catch (error) {
    throw explainStorageFault(error, path);
  } finally {
    pages.close();
  }
}

/** Brings the page stores of a scope up to date, and returns the projects that have one. */
export async function indexPublished(workspace: Workspace, store: Store, scope: PageScope): Promise<string[]> {
  const projects = await projectsInScope(workspace, store, scope);
  if (!scope.listedOnly) for (const project of projects) await indexProject(workspace, store, project, scope);
  return projects.flatMap((project) => projectsWithPages(workspace, project));
}
