import { closeSync, existsSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { refuseNewerFormat } from '../../errors/newer-format.js';
import type { StopPolicy } from '../../model/stop-policy.js';
import { parsedJson } from '../../text/parsed-json.js';
import type { ProcessIdentity } from './tree-membership.js';

/** Stands in the first entry. The release that reads a journal need not be the one that wrote it. */
const FORMAT = 1;

type JournalEntry =
  | { readonly event: 'policy'; readonly format: number; readonly policy: StopPolicy }
  | { readonly event: 'spawned' | 'stray'; readonly mark: string; readonly process: ProcessIdentity }
  | { readonly event: 'spawning' | 'signalled' | 'ended'; readonly mark: string };

export interface OpenJob {
  readonly mark: string;
  root: ProcessIdentity | null;
  readonly descendants: ProcessIdentity[];
  signalled: boolean;
}

/** A supervisor's processes, written down for whoever must end them if it dies. Needs no database and no lock. */
export class JobJournal {
  readonly #file: string;
  readonly #descriptor: number;

  constructor(file: string, policy: StopPolicy) {
    this.#file = file;
    this.#descriptor = openSync(file, 'a');
    writeSync(this.#descriptor, line({ event: 'policy', format: FORMAT, policy }));
  }

  note(entry: JournalEntry): void {
    try {
      writeSync(this.#descriptor, line(entry));
    } catch {
      // On a full disk the marks in the jobs' environments still find them.
    }
  }

  discard(): void {
    closeSync(this.#descriptor);
    rmSync(this.#file, { force: true });
  }
}

// The line break comes first, so that an entry cut short by a full disk spoils no other.
function line(entry: JournalEntry): string {
  return `\n${JSON.stringify(entry)}`;
}

/** Null when the supervisor left nothing to end. */
export function readJournal(file: string): { policy: StopPolicy; jobs: OpenJob[] } | null {
  if (!existsSync(file)) return null;
  let policy: StopPolicy | undefined;
  const jobs = new Map<string, OpenJob>();
  const lines = readFileSync(file, 'utf8').split('\n');
  for (const entry of lines.flatMap((line) => parsedJson<JournalEntry>(line) ?? [])) {
    if (entry.event === 'policy') {
      refuseNewerFormat(file, entry.format, FORMAT);
      policy = entry.policy;
      continue;
    }
    const job = jobs.get(entry.mark) ?? { mark: entry.mark, root: null, descendants: [], signalled: false };
    jobs.set(entry.mark, job);
    if (entry.event === 'spawned') job.root = entry.process;
    if (entry.event === 'stray') job.descendants.push(entry.process);
    if (entry.event === 'signalled') job.signalled = true;
    if (entry.event === 'ended') jobs.delete(entry.mark);
  }
  return policy ? { policy, jobs: [...jobs.values()] } : null;
}
