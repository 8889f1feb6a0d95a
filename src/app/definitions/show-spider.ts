import type { Definition } from '../../model/definition.js';
import type { Workspace } from '../../model/workspace.js';
import { SCRAPAI_DEFAULTS, withProjectDefaults } from '../../spiders/project-defaults.js';
import type { Store } from '../../store/store.js';
import { loadProject } from './load-project.js';
import { definitionFile } from './locations.js';
import { namedSpiders } from './named-spiders.js';

export interface ShownSpider {
  /** The spider's own, which imports again to the same spider. */
  readonly definition: Definition;
  /** With the project's defaults: what a run uses. */
  readonly effective: Definition;
  readonly file: string | null;
  readonly isListed: boolean;
  readonly warnings: readonly string[];
}

export async function showSpider(
  workspace: Workspace,
  store: Store,
  project: string,
  typedName: string,
  options: { from?: string },
): Promise<ShownSpider> {
  const { catalogue, ...loaded } = await loadProject(workspace, store, project, options);
  const [entry] = await namedSpiders(workspace, store, project, catalogue, [typedName], options);
  const name = typedName.trim();
  const own = catalogue.ownDefinition(name);
  const { schedule } = loaded.config;
  const command = loaded.spiders.find((spider) => spider.name === name)?.command ?? undefined;
  const lack = command ? undefined : entry?.facts.unsupported;
  return {
    definition: options.from === undefined ? own : withProjectDefaults(own, { settings: SCRAPAI_DEFAULTS }),
    effective: {
      ...(await loaded.definitionOf(name)),
      command,
      schedule: own.schedule ?? schedule,
    },
    file: entry?.file ? definitionFile(workspace, project, entry.file).label : null,
    isListed: entry?.facts.scrapy === true,
    warnings: [...(entry?.facts.warnings ?? []), ...(lack === undefined ? [] : [lack])],
  };
}
