import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorCode, UserError } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import { articleSpider } from '../../spiders/preset.js';
import { siteName, siteUrl } from '../../spiders/site-address.js';
import { findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { checkedName } from '../../text/names.js';
import { withoutPasswords } from '../../text/printable.js';
import { definitionFile } from './locations.js';
import { syncFiles } from './sync-files.js';

export interface AddedSite {
  readonly url: string;
  readonly outcome: 'added' | 'exists' | 'failed';
  readonly name: string | null;
  /** Relative to the workspace. */
  readonly file: string | null;
  readonly error: string | null;
}

/** False when the file is there already. */
function createFile(path: string, text: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'open') return false;
    throw explainStorageFault(error, path);
  }
}

function addSite(workspace: Workspace, store: Store, project: string, url: URL, chosenName?: string): AddedSite {
  const name = chosenName ?? siteName(url);
  const site = { url: withoutPasswords(url.href), name, error: null };
  const existing = findSpider(store, project, name);
  if (existing) {
    return {
      ...site,
      outcome: 'exists',
      file: existing.file && definitionFile(workspace, project, existing.file).label,
    };
  }
  const { path, label } = definitionFile(workspace, project, `${name}.json`);
  // Without its name, a copy of the file is a spider of its own.
  const created = createFile(path, `${JSON.stringify(articleSpider(url), null, 2)}\n`);
  return { ...site, outcome: created ? 'added' : 'exists', file: label };
}

/** Writes a spider with the articles preset for each site. Nothing is overwritten, and a bad address stops no other. */
export async function addSites(
  workspace: Workspace,
  store: Store,
  project: string,
  addresses: readonly string[],
  options: { name?: string } = {},
): Promise<AddedSite[]> {
  const name = options.name === undefined ? undefined : checkedName('spider', options.name);
  if (name !== undefined && addresses.length > 1) throw new UserError('--name names one spider; give it one URL');
  await syncFiles(workspace, store, project);
  const sites = addresses.map((address): AddedSite => {
    let url: URL;
    try {
      url = siteUrl(address);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { url: withoutPasswords(address), outcome: 'failed', name: null, file: null, error: error.message };
    }
    return addSite(workspace, store, project, url, name);
  });
  await syncFiles(workspace, store, project);
  return sites;
}
