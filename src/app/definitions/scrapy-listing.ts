// Which projects are Scrapy's, and the names that they had. Runs list them anew, and everything else remembers.
import { UserError } from '../../errors/user-error.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { type Listing, listingOf, saveListing } from '../../store/listing-records.js';
import type { Store } from '../../store/store.js';

/** Python takes seconds to import a large project, which is too much for every look at the dashboard. */
const REMEMBERED_MS = 5 * 60_000;

export interface ListingOptions {
  /** As the flag says. Otherwise project.json decides, or else whether a run had the flag. */
  readonly scrapy?: boolean | undefined;
  /** List anew if the last listing is older than this. */
  readonly maxAgeMs?: number | undefined;
}

const underWay = new WeakMap<Store, Promise<string[]>>();

async function namesNow(workspace: Workspace, store: Store): Promise<string[]> {
  const { scrapyList } = await import('./scrapy-list.js');
  const names = underWay.get(store) ?? scrapyList(workspace.home).finally(() => underWay.delete(store));
  underWay.set(store, names);
  return names;
}

/** Null for a project that is not Scrapy's. The flag alone leaves no record; a run that starts does that. */
export async function scrapyListing(
  workspace: Workspace,
  store: Store,
  project: string,
  config: ProjectConfig,
  { scrapy, maxAgeMs = REMEMBERED_MS }: ListingOptions,
): Promise<Listing | null> {
  const last = listingOf(store, project);
  const isKnown = config.scrapy ?? last !== undefined;
  if (!(scrapy ?? isKnown)) return null;
  const listedAt = Date.now();
  if (last && Math.abs(listedAt - last.listedAt) < maxAgeMs) return last;
  const listing = await namesNow(workspace, store).then(
    (names): Listing => ({ names, listedAt, fault: null }),
    (error): Listing => {
      if (!(error instanceof UserError)) throw error;
      return { names: last?.names ?? [], listedAt, fault: error.message };
    },
  );
  if (isKnown) saveListing(store, project, listing);
  return listing;
}
