import { UserError } from '../../errors/user-error.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { checkDefinition } from '../../spiders/check-definition.js';
import { groupWarnings } from '../../spiders/group-warnings.js';
import { wordProblems } from '../../spiders/problem.js';
import { factsOf } from '../../spiders/spider-facts.js';
import { canStart, NO_START } from '../../spiders/unsupported.js';
import { findSpider, saveSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { type Candidate, type ImportCandidates, readCandidates } from './import-sources.js';
import { definitionFile, storedLabel } from './locations.js';
import { readProjectConfig } from './project-config.js';
import { syncFiles } from './sync-files.js';

export interface ImportReport {
  readonly spiders: { name: string; outcome: 'added' | 'updated' | 'unchanged' }[];
  /** One line for each definition or file that was left out. */
  readonly errors: string[];
  readonly warnings: string[];
}

interface Accepted {
  readonly name: string;
  readonly source: string;
  readonly definition: string;
  readonly summary: string;
  readonly warnings: readonly string[];
}

/** The row to store, or why not. */
function judged({ input, source, defaultName }: Candidate, project: string, config: ProjectConfig): Accepted | string {
  const { definition, problems, facts } = checkDefinition(input, source, defaultName);
  if (!definition) return wordProblems(source, problems);
  if (!canStart(definition, config)) return wordProblems(source, [NO_START]);
  const { name } = definition;
  const stored = { ...facts, ...factsOf(definition, storedLabel(project, name)) };
  const lack = (definition.command ?? config.command) ? undefined : facts.unsupported?.slice(`${source}: `.length);
  const warnings = [...(facts.warnings ?? []), ...(lack === undefined ? [] : [lack])];
  return { name, source, definition: JSON.stringify(definition), summary: JSON.stringify(stored), warnings };
}

/** Stores definitions in the database alone, replacing those of the same names. A bad one stops no other. */
async function importDefinitions(
  workspace: Workspace,
  store: Store,
  project: string,
  candidates: readonly Candidate[],
): Promise<ImportReport> {
  const { config } = await readProjectConfig(workspace, project);
  await syncFiles(workspace, store, project);
  const errors: string[] = [];
  const accepted = new Map<string, Accepted>();
  for (const candidate of candidates) {
    const checked = judged(candidate, project, config);
    if (typeof checked === 'string') errors.push(checked);
    else if (!accepted.has(checked.name)) accepted.set(checked.name, checked);
    else
      errors.push(
        `${checked.source}: name: ${accepted.get(checked.name)?.source} already defines ${checked.name}; rename one`,
      );
  }
  const spiders: ImportReport['spiders'] = [];
  store.writeTransaction(() => {
    for (const { name, source, definition, summary } of accepted.values()) {
      const existing = findSpider(store, project, name);
      const isSame = existing?.definition === definition && !JSON.parse(existing.summary).invalid;
      if (existing?.file && !isSame) {
        const { label } = definitionFile(workspace, project, existing.file);
        errors.push(
          `${source}: not imported, as ${label} defines ${name} and would shadow it; edit or remove that file`,
        );
        accepted.delete(name);
        continue;
      }
      if (!isSame) saveSpider(store, project, { name, file: null, fileStamp: null, definition, summary });
      const change = existing ? 'updated' : 'added';
      spiders.push({ name, outcome: isSame ? 'unchanged' : change });
    }
  });
  return { spiders, errors, warnings: groupWarnings(accepted.values()) };
}

/** Imports JSON files, CSV files of sites and ScrapAI databases. `fromProject` is the project to take from a database. */
export async function importFiles(
  workspace: Workspace,
  store: Store,
  project: string,
  files: readonly string[],
  { base, fromProject = project }: { base: string; fromProject?: string },
): Promise<ImportReport> {
  const perFile: ImportCandidates[] = [];
  for (const file of files) {
    try {
      perFile.push(await readCandidates(file, base, fromProject));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      perFile.push({ candidates: [], errors: [error.message] });
    }
  }
  const report = await importDefinitions(
    workspace,
    store,
    project,
    perFile.flatMap(({ candidates }) => candidates),
  );
  const all = (kind: 'errors' | 'warnings'): string[] => [...perFile, report].flatMap((part) => part[kind] ?? []);
  return { ...report, errors: all('errors'), warnings: all('warnings') };
}
