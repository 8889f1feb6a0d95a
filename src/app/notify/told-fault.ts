// `--due` is tried every few minutes, and would send the same fault each time. What was sent is kept in a file, since
// the fault may be the database's. If the file cannot be used, the fault is merely sent again.
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOUR_MS } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';

const REPEAT_AFTER_MS = 12 * HOUR_MS;

function withFile<Result>(workspace: Workspace, project: string, use: (file: string) => Result): Result | undefined {
  try {
    return use(join(workspace.logDir, project, '.told-fault'));
  } catch {
    return undefined;
  }
}

export function wasToldLately(workspace: Workspace, project: string, cause: string): boolean {
  const isSame = (file: string): boolean =>
    Date.now() - statSync(file).mtimeMs < REPEAT_AFTER_MS && readFileSync(file, 'utf8') === cause;
  return withFile(workspace, project, isSame) ?? false;
}

export function rememberToldFault(workspace: Workspace, project: string, cause: string): void {
  withFile(workspace, project, (file) => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, cause);
  });
}

export function forgetToldFault(workspace: Workspace, project: string): void {
  withFile(workspace, project, (file) => rmSync(file));
}
