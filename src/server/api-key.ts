import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorCode, UserError } from '../errors/user-error.js';
import { type Workspace, workspacePath } from '../model/workspace.js';

export interface ApiKey {
  readonly key: string;
  /** The variable or the file that it came from. */
  readonly source: string;
}

/** PARALLEL_CRAWL_API_KEY, or else the workspace's own key, which is made on first use. */
export function loadApiKey(workspace: Workspace, fromEnvironment: string | undefined): ApiKey {
  if (fromEnvironment?.trim()) return checked(fromEnvironment, 'PARALLEL_CRAWL_API_KEY');
  // No project name starts with a dot.
  const file = join(workspace.dataDir, '.api-key');
  try {
    if (!existsSync(file)) createKeyFile(file);
    if (statSync(file).mode & 0o077) chmodSync(file, 0o600);
    return checked(readFileSync(file, 'utf8'), workspacePath(workspace, file));
  } catch (error) {
    throw explainStorageFault(error, file);
  }
}

/** Linked into place whole, so that two servers that start together agree on one key. */
function createKeyFile(file: string): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600 });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

function checked(text: string, source: string): ApiKey {
  const key = text.trim();
  if (/^[!-~]{1,512}$/.test(key)) return { key, source };
  throw new UserError(`${source} must hold one word of at most 512 ASCII characters; remove it to have a key made`);
}

function offeredKey(authorization: string): string {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(\S+)$/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const pair = Buffer.from(value, 'base64').toString();
  return pair.slice(pair.indexOf(':') + 1);
}

/** Compares digests, so that neither the key nor its length shows in the time taken. */
export function keyChecker(key: string): (authorization: string | undefined) => boolean {
  const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();
  const wanted = digestOf(key);
  return (authorization = '') => timingSafeEqual(digestOf(offeredKey(authorization)), wanted);
}
