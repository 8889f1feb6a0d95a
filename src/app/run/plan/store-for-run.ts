import { existsSync } from 'node:fs';
import { projectDir, type Workspace } from '../../../model/workspace.js';
import { openStore, openStoreIfPresent } from '../../../store/open-store.js';
import type { Store } from '../../../store/store.js';
import type { RunRequest } from './run-request.js';
import { isScrapaiCheckout } from './spider-source.js';

/** Makes the database only for a run that may have spiders without it, so that a slip leaves nothing behind. */
export function storeForRun(
  workspace: Workspace,
  { project, options: { exec, from } = {} }: RunRequest,
  { dryRun }: { readonly dryRun?: boolean | undefined },
): Store {
  const hasFolder = existsSync(projectDir(workspace, project.trim()));
  const mayHaveSpiders = hasFolder || exec !== undefined || from !== undefined || isScrapaiCheckout(workspace.home);
  return mayHaveSpiders && !dryRun ? openStore(workspace) : openStoreIfPresent(workspace);
}
