import { existsSync } from 'node:fs';
import type { JobInputs } from '../../fleet/job-inputs.js';
import type { Definition } from '../../model/definition.js';
import type { ProjectConfig, SpiderSummary } from '../../model/project.js';
import { projectDir, type Workspace } from '../../model/workspace.js';
import { groupWarnings } from '../../spiders/group-warnings.js';
import { SCRAPAI_DEFAULTS, withProjectDefaults } from '../../spiders/project-defaults.js';
import { summaryOf } from '../../spiders/spider-facts.js';
import type { Store } from '../../store/store.js';
import { standsAlone } from './additions.js';
import { type Catalogue, type CatalogueOptions, openCatalogue } from './catalogue.js';
import { readProjectConfig } from './project-config.js';
import { isScrapaiCheckout, SCRAPAI_COMMAND } from './scrapai-checkout.js';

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
  /** A spider's `args` and `env`, and under Scrapy its settings. Nothing for one that is unknown or invalid. */
  inputsOf(name: string): JobInputs;
}

function withScrapaiDefaults(config: ProjectConfig): ProjectConfig {
  return { ...config, settings: { ...SCRAPAI_DEFAULTS, ...config.settings } };
}

/** Syncs the project's files into the database, or with `from` reads that ScrapAI database and uses only its spiders. */
export async function loadProject(
  workspace: Workspace,
  store: Store,
  project: string,
  options: CatalogueOptions,
): Promise<LoadedProject & { readonly catalogue: Catalogue }> {
  const { from } = options;
  const { config, ofSettings = [], ...checked } = await readProjectConfig(workspace, project);
  const catalogue = await openCatalogue(workspace, store, project, options, config);
  const { entries, ownDefinition, listing } = catalogue;
  // Scrapy knows settings that we do not.
  const warnings = checked.warnings.filter((warning) => !listing || !ofSettings.includes(warning));
  const defaults = from === undefined ? config : withScrapaiDefaults(config);
  const warned = entries
    .filter(({ facts }) => facts.warnings && facts.active !== false)
    .map(({ name, facts }) => ({ name, warnings: facts.warnings }));
  const withGeneral = (some: typeof warned): string[] => [...warnings, ...catalogue.warnings, ...groupWarnings(some)];
  // Only a run reads ScrapAI's database. Elsewhere, an addition is known as one of ScrapAI's spiders by its file.
  const addsToScrapai =
    from === undefined && !listing && !entries.some(standsAlone) && isScrapaiCheckout(workspace.home);
  const spiders = entries.map(({ name, facts }) =>
    summaryOf(name, facts, addsToScrapai ? { command: SCRAPAI_COMMAND, ...config } : defaults),
  );
  const readable = entries.filter(({ facts }) => facts.invalid === undefined && (facts.hasInputs || facts.scrapy));
  const withInputs = new Set(readable.map(({ name }) => name));
  return {
    catalogue,
    config,
    exists: entries.length > 0 || existsSync(projectDir(workspace, project)),
    spiders,
    warnings: withGeneral(warned),
    warningsFor: (names) => withGeneral(warned.filter(({ name }) => names.has(name))),
    inputsOf: (name) => (withInputs.has(name) ? withProjectDefaults(ownDefinition(name), defaults) : {}),
    definitionOf: async (name) => withProjectDefaults(ownDefinition(name), defaults),
  };
}
