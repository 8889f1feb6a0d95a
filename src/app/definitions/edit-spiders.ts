import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import type { Change } from '../../spiders/assignments.js';
import { type CheckedDefinition, checkDefinition } from '../../spiders/check-definition.js';
import { stemOf } from '../../spiders/definition-folder.js';
import { editJson } from '../../spiders/edit-json.js';
import { parseJson, readJsonText } from '../../spiders/json-file.js';
import { type Problem, valueAt, wordProblems } from '../../spiders/problem.js';
import { unseenKeyWarning } from '../../spiders/unseen-keys.js';
import { canStart, NO_START } from '../../spiders/unsupported.js';
import { findSpider, saveSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { type CatalogueEntry, unknownSpider } from './catalogue.js';
import { loadProject } from './load-project.js';
import { definitionFile, type FileLocation, storedLabel } from './locations.js';
import { listIfUnknown, namedSpiders } from './named-spiders.js';

export interface EditedSpider {
  readonly name: string;
  /** The file that it follows, relative to the workspace. */
  readonly file: string | null;
  readonly changed: boolean;
  readonly warnings: readonly string[];
}

/** A definition's text, and how to replace it. */
interface Original {
  readonly text: string;
  readonly label: string;
  readonly file: string | null;
  write(text: string, checked: CheckedDefinition): void;
}

function fileWriter({ path, label }: FileLocation): Original['write'] {
  return (text) => {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileAtomic.sync(path, text);
    } catch (error) {
      throw explainStorageFault(error, label);
    }
  };
}

function originalOf(workspace: Workspace, store: Store, project: string, entry: CatalogueEntry): Original {
  const { name } = entry;
  const row = findSpider(store, project, name);
  if (entry.facts.scrapy && entry.file === null && (!row || JSON.parse(row.summary).active === false)) {
    // The first change to one of Scrapy's spiders begins its file.
    const file = `${name}.json`;
    const location = definitionFile(workspace, project, file);
    const text = existsSync(location.path) ? readJsonText(location.path, location.label) : '{}\n';
    return { text, label: location.label, file, write: fileWriter(location) };
  }
  if (!row) throw unknownSpider(project, name, []);
  if (row.file === null) {
    const write: Original['write'] = (_text, { definition, facts }) =>
      saveSpider(store, project, {
        ...row,
        definition: definition && JSON.stringify(definition),
        summary: JSON.stringify(facts),
      });
    return { text: row.definition ?? '', label: storedLabel(project, name), file: null, write };
  }
  const { path, label } = definitionFile(workspace, project, row.file);
  return { text: readJsonText(path, label), label, file: row.file, write: fileWriter({ path, label }) };
}

/** The faults that the edit is to blame for. A file with several can then be mended, or disabled, a step at a time. */
function newProblems(
  before: CheckedDefinition,
  after: CheckedDefinition,
  changes: readonly Change[],
  config: ProjectConfig,
): readonly Problem[] {
  if (before.definition && after.definition) {
    return canStart(before.definition, config) && !canStart(after.definition, config) ? [NO_START] : [];
  }
  if (before.definition) return after.problems;
  const isAtChange = ({ path }: Problem): boolean =>
    changes.some((change) => change.path.every((step, index) => step === path[index]));
  return after.problems.filter(isAtChange);
}

/** `True` and `"2"` are written as the validator reads them. */
function respelled({ path, value }: Change, { definition }: CheckedDefinition): Change {
  return {
    path,
    value: typeof value === 'object' || value === undefined ? value : (valueAt(definition, path) ?? value),
  };
}

function planEdit(
  name: string,
  original: Original,
  changes: readonly Change[],
  config: ProjectConfig,
): { text: string; after: CheckedDefinition } {
  const { text, label, file } = original;
  const check = (json: string): CheckedDefinition =>
    checkDefinition(parseJson(json, label), label, file ? stemOf(file) : name);
  const before = check(text);
  const after = check(editJson(text, changes));
  const problems = newProblems(before, after, changes, config);
  if (problems.length > 0) throw new UserError(`${wordProblems(label, problems)} (nothing was changed)`);
  if (after.name !== before.name && after.name !== name) {
    throw new UserError(
      `${label}: name: its data is kept under ${name}; to rename it, add a new spider and remove this one`,
    );
  }
  return {
    text: editJson(
      text,
      changes.map((change) => respelled(change, after)),
    ),
    after,
  };
}

/** Applies the changes to each spider, in its file if it has one. Nothing is written unless all of them pass. */
export async function editSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  names: readonly string[],
  changes: readonly Change[] | ((name: string) => readonly Change[]),
): Promise<EditedSpider[]> {
  await listIfUnknown(workspace, store, project, names);
  const { config, catalogue } = await loadProject(workspace, store, project, {});
  const entries = await namedSpiders(workspace, store, project, catalogue, names);
  const changesOf = (name: string): readonly Change[] => (typeof changes === 'function' ? changes(name) : changes);
  // The write lock also keeps two edits of one file from losing each other.
  const edited = store.writeTransaction(() => {
    const plans = entries.map((entry) => {
      const { name } = entry;
      const original = originalOf(workspace, store, project, entry);
      return { name, original, ...planEdit(name, original, changesOf(name), config) };
    });
    return plans.map(({ name, original, text, after }): EditedSpider => {
      const changed = text !== original.text;
      if (changed) original.write(text, after);
      const { invalid, warnings = [] } = after.facts;
      const file = original.file && original.label;
      return { name, file, changed, warnings: invalid === undefined ? warnings : [`still invalid: ${invalid}`] };
    });
  });
  const { spiders } = await loadProject(workspace, store, project, {});
  const summaries = new Map(spiders.map((spider) => [spider.name, spider]));
  return edited.map((spider) => {
    const summary = summaries.get(spider.name);
    if (!summary || summary.invalid !== null) return spider;
    const made = changesOf(spider.name).filter(({ value }) => value !== undefined);
    const unseen = made.flatMap(({ path }) => unseenKeyWarning(path, summary) ?? []);
    // Scrapy knows settings that we do not.
    return { ...spider, warnings: [...(summary.scrapy ? [] : spider.warnings), ...unseen] };
  });
}
