// Logins are kept where ScrapAI keeps them, outside any workspace, so that copying or committing one gives none away.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import type { Login } from '../../model/login.js';
import { MB } from '../../model/units.js';
import { isValidName, NAME_RULE } from '../../text/names.js';
import { decodeText } from '../decode-text.js';
import { parseLogin } from './parse-login.js';

const MAX_MB = 16;

export function loginsFolder(): string {
  const chosen = process.env.SCRAPAI_SESSIONS_DIR || '~/.scrapai/sessions';
  return resolve(chosen.replace(/^~(?=\/)/, () => homedir()));
}

export function loginFile(name: string): string {
  if (!isValidName(name)) throw new UserError(`that is not a name for a login; ${NAME_RULE}`);
  return join(loginsFolder(), `${name}.json`);
}

export function readLoginFile(path: string): Login {
  const tooLarge = new UserError(`${path}: larger than the limit of ${MAX_MB} MB; export one site's cookies`);
  try {
    if (statSync(path).size > MAX_MB * MB) throw tooLarge;
    return parseLogin(decodeText(readFileSync(path), path), path);
  } catch (error) {
    throw explainStorageFault(error, path);
  }
}
