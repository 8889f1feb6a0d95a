import type { Definition } from '../../model/definition.js';
import { definitionsDir, type Workspace } from '../../model/workspace.js';
import { assignNames, type NameClaim } from '../../spiders/assign-names.js';
import { type DefinitionFile, scanDefinitionFolder } from '../../spiders/definition-folder.js';
import { wordProblems } from '../../spiders/problem.js';
import { factsOf, type SpiderFacts } from '../../spiders/spider-facts.js';
import { deleteSpider, findSpider, type SpiderHead, saveSpider, spiderHeads } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { checkedName } from '../../text/names.js';
import { definitionFile, storedLabel } from './locations.js';

export interface SyncedFiles {
  readonly heads: readonly SpiderHead[];
  readonly warnings: readonly string[];
}

/** What a changed file holds, as the text to store. */
interface CheckedFile {
  readonly name: string | null;
  readonly stamp: string | null;
  readonly definition: string | null;
  readonly summary: string;
}

function byFile(heads: readonly SpiderHead[]): Map<string | null, SpiderHead> {
  return new Map(heads.map((head) => [head.file, head]));
}

function isCurrent({ stamp }: DefinitionFile, head: SpiderHead | undefined): boolean {
  return stamp !== null && stamp === head?.fileStamp;
}

async function readFiles(
  workspace: Workspace,
  project: string,
  files: DefinitionFile[],
): Promise<Map<string, CheckedFile>> {
  if (files.length === 0) return new Map();
  const { readDefinitionFile } = await import('../../spiders/read-definition-file.js');
  return new Map(
    files.map(({ file, stamp }) => {
      const { path, label } = definitionFile(workspace, project, file);
      const { name, definition, facts } = readDefinitionFile(path, label);
      return [
        file,
        { name, stamp, definition: definition && JSON.stringify(definition), summary: JSON.stringify(facts) },
      ];
    }),
  );
}

/** A spider whose file has gone keeps its last valid definition, inactive. One that never had any is forgotten. */
function retire(store: Store, project: string, name: string): void {
  const stored = findSpider(store, project, name)?.definition;
  if (!stored) {
    deleteSpider(store, project, name);
    return;
  }
  const definition: Definition = { ...JSON.parse(stored), active: false };
  const summary = JSON.stringify({ ...factsOf(definition, storedLabel(project, name)), retired: true });
  saveSpider(store, project, { name, file: null, fileStamp: null, definition: JSON.stringify(definition), summary });
}

function clashSummary(label: string, claimed: string | null, owner: string, summary: string): string {
  const { active, tags, standsAlone }: SpiderFacts = JSON.parse(summary);
  const message = `${owner} already defines ${claimed}; change "name" in one of them, or remove one`;
  return JSON.stringify({ active, tags, standsAlone, invalid: wordProblems(label, [{ path: ['name'], message }]) });
}

/** Looks at the folder and the rows again under the write lock, so that a slower run undoes nothing of a faster one. */
function storeFiles(workspace: Workspace, store: Store, project: string, checkedFiles: Map<string, CheckedFile>): void {
  const heads = spiderHeads(store, project);
  const headOf = byFile(heads);
  const claims: (NameClaim & { checked?: CheckedFile; summary: string })[] = [];
  for (const entry of scanDefinitionFolder(definitionsDir(workspace, project)).files) {
    const head = headOf.get(entry.file);
    const checked = isCurrent(entry, head) ? undefined : checkedFiles.get(entry.file);
    const latest = checked ?? head;
    if (latest)
      claims.push({ file: entry.file, name: latest.name, formerName: head?.name, checked, summary: latest.summary });
  }
  const names = assignNames(claims, new Set(heads.filter((head) => head.file === null).map((head) => head.name)));
  const kept = new Set<string>();
  for (const { file, name: claimed, checked, summary } of claims) {
    const { name, lostTo } = names.get(file) ?? { name: file };
    kept.add(name);
    if (lostTo !== undefined) {
      const clash = clashSummary(definitionFile(workspace, project, file).label, claimed, lostTo, summary);
      saveSpider(store, project, { name, file, fileStamp: null, definition: null, summary: clash });
    } else if (checked) {
      // Without a stamp a file is read at every sync: what kept it from giving a name may pass while it stays the same.
      const fileStamp = claimed === null ? null : checked.stamp;
      saveSpider(store, project, { name, file, fileStamp, definition: checked.definition, summary });
    }
  }
  for (const { name, file } of heads) if (file !== null && !kept.has(name)) retire(store, project, name);
}

/** Brings the database in line with the project's files. When none has changed, it reads none and writes nothing. */
export async function syncFiles(workspace: Workspace, store: Store, project: string): Promise<SyncedFiles> {
  const { files, strays } = scanDefinitionFolder(definitionsDir(workspace, checkedName('project', project)));
  const warnings = strays.map(
    (file) =>
      `${definitionFile(workspace, project, file).label} is not read; a definition is JSON, in a file named NAME.json`,
  );
  const heads = spiderHeads(store, project);
  const headOf = byFile(heads);
  const changed = files.filter((entry) => !isCurrent(entry, headOf.get(entry.file)));
  if (changed.length === 0 && files.length === heads.filter((head) => head.file !== null).length)
    return { heads, warnings };
  const checkedFiles = await readFiles(workspace, project, changed);
  store.writeTransaction(() => storeFiles(workspace, store, project, checkedFiles));
  return { heads: spiderHeads(store, project), warnings };
}
