import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { identityOf } from '../../crawl/batch/list-page.js';
import { ListWriter } from '../../dataset/pages/list-file.js';
import { isLocked, tryLock } from '../../machine/file-lock.js';
import type { ListEntry } from '../../model/page-lists.js';
import { runtimeDir, type Workspace } from '../../model/workspace.js';

/** The lists of one command, in a file that lasts as long as the command. */
export interface StagedLists {
  readonly file: string;
  /** False for a page that the list already has. */
  add(list: string, entry: ListEntry): boolean;
  sizeOf(list: string): number;
  /** Call before a crawler reads the file. Nothing can be added afterwards. */
  seal(): void;
}

function removeOrphans(folder: string): void {
  for (const file of readdirSync(folder)
    .filter((name) => name.endsWith('.db'))
    .map((name) => join(folder, name))) {
    if (!isLocked(`${file}.lock`)) for (const path of [file, `${file}.lock`]) rmSync(path, { force: true });
  }
}

export async function withStagedLists<Result>(
  workspace: Workspace,
  work: (lists: StagedLists) => Promise<Result>,
): Promise<Result> {
  const folder = join(runtimeDir(workspace), 'lists');
  mkdirSync(folder, { recursive: true });
  removeOrphans(folder);
  const file = join(folder, `${randomBytes(8).toString('hex')}.db`);
  const lock = tryLock(`${file}.lock`);
  let writer: ListWriter | undefined;
  try {
    const opened = new ListWriter(file);
    writer = opened;
    return await work({
      file,
      add: (list, entry) => opened.add(list, identityOf(entry.url), entry),
      sizeOf: (list) => opened.sizes.get(list) ?? 0,
      seal: () => opened.close(),
    });
  } finally {
    rmSync(file, { force: true });
    lock?.release();
    writer?.close();
  }
}
