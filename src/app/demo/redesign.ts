import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import { definitionsDir, type Workspace } from '../../model/workspace.js';
import { BREAKABLE_SPIDER, DEMO_PROJECT } from './samples.js';

/** A file carries the request from one terminal to the sites in another, whichever ports they got. */
function markerFile({ home }: Workspace): string {
  return join(home, 'data', '.demo-redesign');
}

export function requestRedesign(workspace: Workspace): void {
  if (!existsSync(join(definitionsDir(workspace, DEMO_PROJECT), `${BREAKABLE_SPIDER}.json`))) {
    throw new UserError('this workspace has no demo; use --redesign in the folder where crawlctl demo --serve runs');
  }
  mkdirSync(dirname(markerFile(workspace)), { recursive: true });
  writeFileSync(markerFile(workspace), '');
}

/** Forgets any earlier request, and returns a function that says whether one has come since. */
export function watchForRedesign(workspace: Workspace): () => boolean {
  rmSync(markerFile(workspace), { force: true });
  return () => existsSync(markerFile(workspace));
}
