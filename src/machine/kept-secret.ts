import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorCode } from '../errors/user-error.js';

/** The text of a file that only its owner may read, which is made on first use. */
export function keptSecret(file: string, make: () => string): string {
  try {
    if (!existsSync(file)) create(file, make());
    if (statSync(file).mode & 0o077) chmodSync(file, 0o600);
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw explainStorageFault(error, file);
  }
}

/** Linked into place whole, so that two processes that start together agree on one secret. */
function create(file: string, secret: string): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, `${secret}\n`, { mode: 0o600 });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}
