// A definition with neither start URLs nor a command is an addition to the Scrapy or ScrapAI spider of its name.
import { UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';
import { isAddition, type SpiderFacts } from '../../spiders/spider-facts.js';
import type { Listing } from '../../store/listing-records.js';
import { didYouMean, isValidName, NAME_RULE } from '../../text/names.js';
import type { Catalogue, CatalogueEntry } from './catalogue.js';

/** Its file was deleted. A release before `retired` left only an inactive row. */
function isGone({ file, facts }: CatalogueEntry): boolean {
  return file === null && facts.active === false && (facts.retired === true || isAddition(facts));
}

/** Whether it is a spider of our own, as opposed to an addition or what is left of a deleted file. */
export function standsAlone(entry: CatalogueEntry): boolean {
  return !isGone(entry) && !isAddition(entry.facts);
}

function additionsIn({ entries }: Catalogue): Map<string, CatalogueEntry> {
  return new Map(entries.filter((entry) => !isGone(entry) && !standsAlone(entry)).map((entry) => [entry.name, entry]));
}

function addedFacts({ facts: { unsupported: _noStart, hosts: _none, ...facts } }: CatalogueEntry): SpiderFacts {
  return facts;
}

function suggestionFor(name: string, known: readonly string[]): string {
  return didYouMean(name, known) ?? 'remove the file, or give it "start_urls" or a "command"';
}

/** ScrapAI's spiders, each with the keys of its addition. */
export function withAdditions(scrapai: Catalogue, own: Catalogue): Catalogue {
  const additions = additionsIn(own);
  const names = scrapai.entries.map(({ name }) => name);
  const known = new Set(names);
  const strays = [...additions.values()].filter(({ name, file }) => file !== null && !known.has(name));
  return {
    entries: scrapai.entries.map((entry) => {
      const added = additions.get(entry.name);
      return added ? { ...added, facts: { ...entry.facts, ...addedFacts(added) } } : entry;
    }),
    warnings: [
      ...scrapai.warnings,
      ...own.warnings,
      ...strays.map(({ name, file }) => `${file} adds to no ScrapAI spider; ${suggestionFor(name, names)}`),
    ],
    ownDefinition(name) {
      if (!additions.has(name)) return scrapai.ownDefinition(name);
      const added = own.ownDefinition(name);
      let base: Definition = { name };
      try {
        base = scrapai.ownDefinition(name);
      } catch (error) {
        // What we cannot read, ScrapAI itself may still run, and the addition still applies.
        if (!(error instanceof UserError && known.has(name))) throw error;
      }
      return { ...base, ...withProjectDefaults(added, { settings: base.settings }) };
    },
  };
}

/** Our own spiders and Scrapy's. With `hasCommand`, the project's command runs an addition that matches none. */
export function withScrapySpiders(own: Catalogue, { names, fault }: Listing, hasCommand: boolean): Catalogue {
  const additions = additionsIn(own);
  const entries = new Map(
    own.entries.filter((entry) => !isGone(entry) || hasCommand).map((entry) => [entry.name, entry]),
  );
  const unwritten = new Set<string>();
  for (const name of names.filter(isValidName)) {
    const [entry, added] = [entries.get(name), additions.get(name)];
    if (entry && standsAlone(entry)) continue;
    if (!added) unwritten.add(name);
    // Scrapy knows settings that we do not.
    const { warnings: _unknownSettings, ...facts } = added ? addedFacts(added) : ({} as SpiderFacts);
    entries.set(name, { name, file: added?.file ?? null, facts: { ...facts, scrapy: true } });
    additions.delete(name);
  }
  for (const entry of hasCommand ? [] : additions.values()) {
    const { name, file, facts } = entry;
    const unsupported = fault ?? `${file ?? name} adds to no spider of scrapy list; ${suggestionFor(name, names)}`;
    entries.set(name, { ...entry, facts: { ...facts, unsupported, warnings: undefined } });
  }
  const misnamed = names.filter((name) => !isValidName(name));
  return {
    entries: [...entries.values()].sort((one, other) => (one.name < other.name ? -1 : 1)),
    warnings: [
      ...own.warnings,
      ...(fault === null ? [] : [fault]),
      ...misnamed.map(
        (name) => `Scrapy's spider ${JSON.stringify(name.slice(0, 80))} is left out; in its name, ${NAME_RULE}`,
      ),
    ],
    ownDefinition: (name) => (unwritten.has(name) ? { name } : own.ownDefinition(name)),
  };
}
