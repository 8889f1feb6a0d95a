import type { ProcessEntry } from './process-table.js';

export interface ProcessIdentity {
  readonly pid: number;
  readonly birth: string | null;
}

export interface TreeEvidence {
  /** A job's own mark, or a supervisor's, which covers the marks of all its jobs. */
  readonly mark: string;
  /** Births by pid of the processes that were members before. */
  readonly known: ReadonlyMap<number, string | null>;
  /** Sessions that had a member a moment ago, so that their numbers cannot have been reused. */
  readonly sessions: ReadonlySet<number>;
}

/**
 * The processes that are provably a job's: those that carry its mark or were seen in it before, their
 * descendants, and whatever shares their sessions. A job starts in a session of its own, and no outsider can join one.
 */
export function membersOf(snapshot: readonly ProcessEntry[], evidence: TreeEvidence): ProcessEntry[] {
  const sessions = new Set(evidence.sessions);
  const members = new Map<number, ProcessEntry>();
  const belongs = (entry: ProcessEntry): boolean =>
    sessions.has(entry.session) ||
    members.has(entry.parent) ||
    evidence.known.get(entry.pid) === entry.birth ||
    entry.marks.some((mark) => mark === evidence.mark || mark.startsWith(`${evidence.mark}.`));

  for (let size = -1; size !== members.size; ) {
    size = members.size;
    for (const entry of snapshot) {
      if (members.has(entry.pid) || !belongs(entry)) continue;
      members.set(entry.pid, entry);
      sessions.add(entry.session);
    }
  }
  return [...members.values()];
}
