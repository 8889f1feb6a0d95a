import { existsSync } from 'node:fs';
import type { Definition } from '../../model/definition.js';
import type { ProjectConfig, SpiderSummary } from '../../model/project.js';
import { projectDir, type Workspace } from '../../model/workspace.js';
import { groupWarnings } from '../../spiders/group-warnings.js';
import { SCRAPAI_DEFAULTS, withProjectDefaults } from '../../spiders/project-defaults.js';
import { summaryOf } from '../../spiders/spider-facts.js';
import type { Store } from '../../store/store.js';
import { type Catalogue, openCatalogue } from './catalogue.js';
import { readProjectConfig } from './project-config.js';

export interface LoadedProject {
  /** Empty without a project.json. */
  readonly config: ProjectConfig;
  /** It has a folder, stored spiders, or spiders in the `from` source. */
  readonly exists: boolean;
  /** By name, inactive and invalid ones too, with the project's defaults merged in. */
  readonly spiders: SpiderSummary[];
  readonly warnings: string[];
  /** The same, but of the spiders' own only those of these. */
  warningsFor(spiders: ReadonlySet<string>): string[];
  /** Read when it is asked for, with the project's settings and safety checks. Rejects with a UserError if faulty. */
  definitionOf(name: string): Promise<Definition>;
}

function withScrapaiDefaults(config: ProjectConfig): ProjectConfig {
  return { ...config, settings: { ...SCRAPAI_DEFAULTS, ...config.settings } };
}

/** Syncs the project's files into the database, or with `from` reads that ScrapAI database and uses only its spiders. */
export async function loadProject(
  workspace: Workspace,
  store: Store,
  project: string,
  { from }: { from?: string },
): Promise<LoadedProject & { readonly catalogue: Catalogue }> {
  const { config, warnings } = await readProjectConfig(workspace, project);
  const catalogue = await openCatalogue(workspace, store, project, from);
  const { entries, ownDefinition } = catalogue;
  const defaults = from === undefined ? config : withScrapaiDefaults(config);
  const warned = entries
    .filter(({ facts }) => facts.warnings && facts.active !== false)
    .map(({ name, facts }) => ({ name, warnings: facts.warnings }));
  const withGeneral = (spiders: typeof warned): string[] => [
    ...warnings,
    ...catalogue.warnings,
    ...groupWarnings(spiders),
  ];
  return {
    catalogue,
    config,
    exists: entries.length > 0 || existsSync(projectDir(workspace, project)),
    spiders: entries.map(({ name, facts }) => summaryOf(name, facts, defaults)),
    warnings: withGeneral(warned),
    warningsFor: (spiders) => withGeneral(warned.filter(({ name }) => spiders.has(name))),
    definitionOf: async (name) => withProjectDefaults(ownDefinition(name), defaults),
  };
}
