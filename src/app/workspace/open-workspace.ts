import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { type Workspace, workspaceAt } from '../../model/workspace.js';

export function workspaceFolder(home: string | undefined, fallback = '.'): string {
  return resolve(home || process.env.PARALLEL_CRAWL_HOME || fallback);
}

/** Finds the workspace and loads its `.env` into this process, where the real environment wins. */
export async function openWorkspace(home: string | undefined): Promise<Workspace> {
  const folder = workspaceFolder(home);
  const envFile = join(folder, '.env');
  try {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError(
        `the workspace ${folder} is not a folder; create it, or correct --home or PARALLEL_CRAWL_HOME`,
      );
    }
    // A Python virtual environment is often called .env too.
    if (statSync(envFile, { throwIfNoEntry: false })?.isFile()) await loadEnvFile(envFile);
  } catch (error) {
    throw explainStorageFault(error, envFile);
  }
  return workspaceAt(folder, process.env);
}

async function loadEnvFile(file: string): Promise<void> {
  const { readEnvFile } = await import('./env-file.js');
  Object.assign(process.env, readEnvFile(readFileSync(file), file, process.env));
}
