import { lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { projectDir, type Workspace } from '../../model/workspace.js';
import { deleteHealth } from '../../store/health-records.js';
import { deleteMarks } from '../../store/mark-records.js';
import { deleteSpider, findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { openCatalogue } from './catalogue.js';
import { definitionFile, locate } from './locations.js';
import { namedSpiders } from './named-spiders.js';

export interface RemovedSpider {
  readonly name: string;
  /** Where its definition is kept, relative to the workspace. */
  readonly keptAs: string;
}

function freePath(folder: string, name: string): string {
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? `${name}.json` : `${name}.${copy}.json`);
    if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  }
}

function removeSpider(workspace: Workspace, store: Store, project: string, name: string): RemovedSpider {
  const folder = join(projectDir(workspace, project), 'removed');
  const row = findSpider(store, project, name);
  try {
    mkdirSync(folder, { recursive: true });
    const path = freePath(folder, name);
    if (row?.file) renameSync(definitionFile(workspace, project, row.file).path, path);
    else if (row?.definition)
      writeFileSync(path, `${JSON.stringify(JSON.parse(row.definition), null, 2)}\n`, { mode: 0o600 });
    deleteSpider(store, project, name);
    deleteHealth(store, project, name);
    deleteMarks(store, project, name);
    return { name, keptAs: locate(workspace, path).label };
  } catch (error) {
    throw explainStorageFault(error, folder);
  }
}

/** Their data and history stay, and each definition moves to the project's `removed` folder. */
export async function removeSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  names: readonly string[],
): Promise<RemovedSpider[]> {
  const entries = await namedSpiders(workspace, store, project, await openCatalogue(workspace, store, project), names);
  const listed = entries.find(({ facts }) => facts.scrapy);
  if (listed) {
    const remedy = `delete it from the Scrapy project, or use crawlctl disable ${project} ${listed.name}`;
    throw new UserError(`${listed.name} comes from scrapy list; ${remedy}`);
  }
  return entries.map(({ name }) => store.writeTransaction(() => removeSpider(workspace, store, project, name)));
}
