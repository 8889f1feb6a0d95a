import type { Workspace } from '../../model/workspace.js';
import { checkDefinition } from '../../spiders/check-definition.js';
import { readScrapaiSpiders } from '../../spiders/scrapai/read-database.js';
import { scrapaiSource } from '../../spiders/scrapai/source.js';
import type { SpiderFacts } from '../../spiders/spider-facts.js';

export interface ScrapaiCatalogue {
  readonly entries: readonly { name: string; file: null; facts: SpiderFacts }[];
  /** The valid ones as JSON, which takes a fraction of the memory. */
  readonly definitions: ReadonlyMap<string, string>;
  readonly warnings: readonly string[];
}

export async function readScrapaiCatalogue(
  workspace: Workspace,
  project: string,
  from: string,
): Promise<ScrapaiCatalogue> {
  const source = scrapaiSource(from, workspace.home);
  const factsByName = new Map<string, SpiderFacts>();
  const definitions = new Map<string, string>();
  const warnings: string[] = [];
  for (const input of await readScrapaiSpiders(source, project)) {
    const { name, definition, facts } = checkDefinition(input, `${source.label}, spider ${input.name}`);
    if (name === null) warnings.push(`left out: ${facts.invalid}`);
    else if (factsByName.has(name)) warnings.push(`left out: a second spider ${name} in ${source.label}; rename it`);
    else {
      // What we cannot read, ScrapAI itself may still run.
      factsByName.set(name, definition ? facts : { ...facts, invalid: undefined, unsupported: facts.invalid });
      if (definition) definitions.set(name, JSON.stringify(definition));
    }
  }
  const entries = [...factsByName].map(([name, facts]) => ({ name, file: null, facts }));
  return { entries: entries.sort((one, other) => (one.name < other.name ? -1 : 1)), definitions, warnings };
}
