import { UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import type { Workspace } from '../../model/workspace.js';
import type { Change } from '../../spiders/assignments.js';
import { hasPastedSections } from '../../spiders/pasted-sections.js';
import { domainOf } from '../../spiders/site-address.js';
import type { Store } from '../../store/store.js';
import { openCatalogue } from './catalogue.js';
import { editSpiders } from './edit-spiders.js';
import { namedSpiders } from './named-spiders.js';

export interface MovedSpider {
  readonly name: string;
  /** `kept` is for a spider whose rules are not those that `add` wrote. */
  readonly outcome: 'moved' | 'already' | 'kept';
}

/** Takes out what `add` wrote and the preset now says. Whatever the operator added stays. */
function changesFor({ allowed_domains, start_urls = [], settings = {} }: Definition): Change[] {
  const domains = new Set(start_urls.map((url) => domainOf(new URL(url))));
  const hasOwnDomains = allowed_domains?.length !== domains.size || allowed_domains.some((one) => !domains.has(one));
  const implied = ['DELTAFETCH_ENABLED', 'USE_SITEMAP'].filter((name) => settings[name] === true);
  const removed = [
    ['sections'],
    ...(hasOwnDomains ? [] : [['allowed_domains']]),
    ...(implied.length === Object.keys(settings).length ? [['settings']] : implied.map((name) => ['settings', name])),
  ];
  return [{ path: ['preset'], value: 'articles' }, ...removed.map((path) => ({ path, value: undefined }))];
}

/** Moves the spiders that an earlier `add` or CSV import wrote to the articles preset. Their data is not touched. */
export async function moveToPreset(
  workspace: Workspace,
  store: Store,
  project: string,
  names: readonly string[],
  { dryRun = false }: { dryRun?: boolean } = {},
): Promise<MovedSpider[]> {
  const catalogue = await openCatalogue(workspace, store, project);
  const entries =
    names.length > 0 ? await namedSpiders(workspace, store, project, catalogue, names) : catalogue.entries;
  if (entries.length === 0) throw new UserError(`${project} has no spiders; see the projects with crawlctl list`);
  const changes = new Map<string, Change[]>();
  const spiders = entries.map(({ name, facts }): MovedSpider => {
    const definition = facts.invalid === undefined ? catalogue.ownDefinition(name) : null;
    if (!definition || !hasPastedSections(definition))
      return { name, outcome: definition?.preset ? 'already' : 'kept' };
    changes.set(name, changesFor(definition));
    return { name, outcome: 'moved' };
  });
  if (!dryRun && changes.size > 0) {
    await editSpiders(workspace, store, project, [...changes.keys()], (name) => changes.get(name) ?? []);
  }
  return spiders;
}
