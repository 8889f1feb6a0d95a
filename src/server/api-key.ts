import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../errors/user-error.js';
import { keptSecret } from '../machine/kept-secret.js';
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
  return checked(
    keptSecret(file, () => randomBytes(32).toString('base64url')),
    workspacePath(workspace, file),
  );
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
