import { errorCode, errorMessage, UserError } from './user-error.js';

type Wording = (path: string) => string;

const diskFull: Wording = (path) =>
  `the disk is full while writing ${path}; free some space, for example with crawlctl prune`;
const noAccess: Wording = (path) => `no permission to use ${path}; change its owner or mode, or choose another folder`;
const notFolder: Wording = (path) =>
  `a file stands where ${path} needs a folder; move it away, or choose another folder`;

const wordings: Record<string, Wording> = {
  ENOSPC: diskFull,
  EDQUOT: diskFull,
  SQLITE_FULL: diskFull,
  SQLITE_IOERR: (path) => `the disk failed or is full while using ${path}; check its free space and health`,
  EFBIG: (path) => `${path} has reached the file size limit; raise ulimit -f`,
  EMFILE: () => 'the limit on open files is reached; raise ulimit -n, or run fewer jobs at once',
  ENFILE: () => "the system's limit on open files is reached; raise it, or run fewer jobs at once",
  EACCES: noAccess,
  EPERM: noAccess,
  SQLITE_READONLY: noAccess,
  SQLITE_CANTOPEN: (path) => `cannot open ${path}; check that it is a file, in a folder that you may write to`,
  EROFS: (path) => `${path} is on a read-only file system; choose a writable folder`,
  ENOTDIR: notFolder,
  EEXIST: notFolder,
  EISDIR: (path) => `${path} is a folder, not a file; name a file`,
  ENOENT: (path) => `${path} does not exist; check the path`,
  SQLITE_BUSY: (path) => `${path} is locked by another program; close that program and try again`,
  SQLITE_NOTADB: (path) => `${path} is not a SQLite database; check the path, or move the file away`,
  SQLITE_CORRUPT: (path) => damaged(path).message,
};

export function damaged(path: string): UserError {
  return new UserError(`${path} is damaged; restore it from a backup, or move it away to start afresh`);
}

/** npm 12 leaves the addon unbuilt unless it is allowed, and a build loads in one major version of Node. */
function lacksSqliteAddon(error: unknown): boolean {
  const isMissing = /^(?:Could not locate the bindings file|Cannot find module '[^']*better.sqlite3)/;
  return errorCode(error) === 'ERR_DLOPEN_FAILED' || isMissing.test(errorMessage(error));
}

/** Words a file system or SQLite error for the operator. Any other error comes back as it is. */
export function explainStorageFault(error: unknown, fallbackPath: string): unknown {
  if (lacksSqliteAddon(error)) {
    const remedy = 'run the Node that installed it, or rebuild it as in docs/troubleshooting.md#installing';
    return new UserError(`better-sqlite3 is not built for Node ${process.version}; ${remedy}`, { cause: error });
  }
  const family = errorCode(error)?.split('_', 2).join('_');
  const wording = family === undefined ? undefined : wordings[family];
  if (!wording) return error;
  return new UserError(wording((error as { path?: string }).path ?? fallbackPath), { cause: error });
}

/** Whether an error, or the one that it explains, comes of a disk without room. SQLite often says only IOERR then. */
export function isDiskFull(error: unknown): boolean {
  const code = errorCode(error instanceof UserError ? error.cause : error);
  return /^(?:ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR)/.test(code ?? '');
}

/** Whether SQLite gave up waiting for another connection's lock. */
export function isBusy(error: unknown): boolean {
  return errorCode(error)?.startsWith('SQLITE_BUSY') === true;
}
