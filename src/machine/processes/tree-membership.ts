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

/** Processes by `pid`, `parent`, `session` and mark, so that hundreds of jobs can each find theirs in one snapshot. */
interface SnapshotIndex {
  readonly byPid: Map<number, ProcessEntry>;
  readonly byParent: Map<number, ProcessEntry[]>;
  readonly bySession: Map<number, ProcessEntry[]>;
  readonly byMark: Map<string, ProcessEntry[]>;
}

const indexes = new WeakMap<readonly ProcessEntry[], SnapshotIndex>();

function addTo<Key>(groups: Map<Key, ProcessEntry[]>, key: Key, entry: ProcessEntry): void {
  if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
}

function indexOf(snapshot: readonly ProcessEntry[]): SnapshotIndex {
  const known = indexes.get(snapshot);
  if (known) return known;
  const index: SnapshotIndex = { byPid: new Map(), byParent: new Map(), bySession: new Map(), byMark: new Map() };
  for (const entry of snapshot) {
    index.byPid.set(entry.pid, entry);
    addTo(index.byParent, entry.parent, entry);
    addTo(index.bySession, entry.session, entry);
    for (const mark of entry.marks) {
      addTo(index.byMark, mark, entry);
      // A job's mark is its supervisor's, a dot and a number.
      if (mark.includes('.')) addTo(index.byMark, mark.slice(0, mark.indexOf('.')), entry);
    }
  }
  indexes.set(snapshot, index);
  return index;
}

/**
 * The processes that are provably a job's: those that carry its mark or were seen in it before, their
 * descendants, and whatever shares their sessions. A job starts in a session of its own, and no outsider can join one.
 */
export function membersOf(snapshot: readonly ProcessEntry[], evidence: TreeEvidence): ProcessEntry[] {
  const { byPid, byParent, bySession, byMark } = indexOf(snapshot);
  const members = new Set(byMark.get(evidence.mark));
  const sessions = new Set<number>();
  function addSession(session: number): void {
    if (!sessions.has(session)) for (const entry of bySession.get(session) ?? []) members.add(entry);
    sessions.add(session);
  }
  for (const session of evidence.sessions) addSession(session);
  for (const [pid, birth] of evidence.known) {
    const entry = byPid.get(pid);
    if (entry?.birth === birth) members.add(entry);
  }
  // The loop also reaches the members that it adds.
  for (const { pid, session } of members) {
    addSession(session);
    for (const child of byParent.get(pid) ?? []) members.add(child);
  }
  return [...members];
}
