import type { ChildProcess } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { execa, type Options } from 'execa';
import type { StopPolicy } from '../../model/stop-policy.js';
import { requireFilesForJob } from '../resources/process-limits.js';
import type { JobJournal } from './job-journal.js';
import type { PipePool } from './pipe-pool.js';
import { MARK_VARIABLE, type ProcessEntry, type ProcessTable } from './process-table.js';
import { ProcessTree } from './process-tree.js';

/** How long output may stay open once the tree has ended, before we take it that a spared descendant holds it. */
const OUTPUT_LINGER_MS = 100;

export interface ProcessSpec {
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Our own crawler takes orders on standard input and reports on descriptor 3. */
  readonly converses: boolean;
}

export interface ProcessExit {
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  /** Why it never ran. */
  readonly startError: string | null;
}

export interface ProcessSurroundings {
  readonly table: ProcessTable;
  readonly journal: JobJournal;
  readonly pipes: PipePool;
  readonly policy: StopPolicy;
}

/** One child, in a session of its own, and everything that it starts. */
export class JobProcess {
  readonly stdin: Writable | null;
  /** Standard output, standard error and, if it converses, descriptor 3. The caller must read them. */
  readonly outputs: readonly (Readable | null)[];
  /** Resolves when the whole tree is gone and its output has been read. */
  readonly ended: Promise<ProcessExit>;
  readonly #mark: string;
  readonly #surroundings: ProcessSurroundings;
  readonly #tree: ProcessTree;
  #stopping: Promise<void> | undefined;
  #exited = false;

  constructor(spec: ProcessSpec, mark: string, surroundings: ProcessSurroundings) {
    const { table, journal, pipes, policy } = surroundings;
    this.#mark = mark;
    this.#surroundings = surroundings;

    requireFilesForJob();
    journal.note({ event: 'spawning', mark });
    const ownPipes = Array.from({ length: spec.converses ? 3 : 2 }, () => pipes.open());
    const outerMarks = spec.env[MARK_VARIABLE];
    const child = execa(spec.file, spec.args, {
      cwd: spec.cwd,
      env: { ...spec.env, [MARK_VARIABLE]: outerMarks ? `${outerMarks},${mark}` : mark },
      extendEnv: false,
      stdio: [spec.converses ? 'pipe' : 'ignore', ...ownPipes.map((pipe) => pipe?.writeEnd ?? 'pipe')],
      detached: true,
      cleanup: false,
      buffer: false,
      reject: false,
      // execa takes any descriptor, though its types list only the first ten.
    } as unknown as Options);
    for (const pipe of ownPipes) if (pipe) closeSync(pipe.writeEnd);

    const root = child.pid === undefined ? null : { pid: child.pid, birth: table.birthOf(child.pid) };
    if (root) journal.note({ event: 'spawned', mark, process: root });
    this.#tree = new ProcessTree(table, {
      mark,
      root,
      keepDescendants: policy.keepDescendants,
      rootIsRecent: true,
      onStray: (stray) => journal.note({ event: 'stray', mark, process: stray }),
    });
    this.stdin = child.stdin ?? null;
    this.outputs = ownPipes.map((pipe, index) => pipe?.readable ?? (child.stdio?.[index + 1] as Readable) ?? null);
    // Not execa's own promise, which waits for any descendant that holds the output open.
    const exit = root
      ? exitOf(child as ChildProcess)
      : child.then((result) => ({ exitCode: null, signal: null, startError: result.originalMessage ?? 'no reason' }));
    this.ended = this.#follow(exit);
  }

  /** Whether its own process is gone; descendants may still be ending. */
  get exited(): boolean {
    return this.#exited;
  }

  /** However often it is called, the tree gets its signals once. */
  stop(killWithinMs = Number.POSITIVE_INFINITY): void {
    this.#tree.killWithin(killWithinMs);
    const { policy, journal } = this.#surroundings;
    this.#stopping ??= this.#tree.end(policy.steps, false, () =>
      journal.note({ event: 'signalled', mark: this.#mark }),
    );
  }

  freeze(frozen: boolean): void {
    if (!this.#stopping) this.#tree.signal(frozen ? 'SIGSTOP' : 'SIGCONT');
  }

  /** Null when none of its processes is left to measure. */
  memoryMb(snapshot: readonly ProcessEntry[]): number | null {
    const members = this.#tree.members(snapshot);
    if (members.length === 0) return null;
    return members.reduce((sum, member) => sum + this.#surroundings.table.memoryMbOf(member), 0);
  }

  async #follow(exiting: Promise<ProcessExit>): Promise<ProcessExit> {
    const exit = await exiting;
    this.#exited = true;
    this.stop();
    await this.#stopping;
    const closed = await Promise.all(this.outputs.map((output) => output === null || drained(output)));
    // Output that is still open means that a descendant was forked while we listed the tree.
    if (closed.includes(false)) await this.#tree.end(this.#surroundings.policy.steps);
    this.stdin?.destroy();
    this.#surroundings.journal.note({ event: 'ended', mark: this.#mark });
    return exit;
  }
}

function exitOf(child: ChildProcess): Promise<ProcessExit> {
  return new Promise((resolve) => {
    child.once('exit', (exitCode, signal) => resolve({ exitCode, signal, startError: null }));
  });
}

/** Waits for the end of the stream. One that stays open is read and dropped, so that its writer comes to no harm. */
function drained(output: Readable): Promise<boolean> {
  if (output.closed) return Promise.resolve(true);
  return new Promise((resolve) => {
    // Only time spent reading counts: output that waits for a slow terminal is not lost.
    let looks = 0;
    const timer = setInterval(() => {
      if (!output.isPaused()) looks += 1;
      if (looks < 4) return;
      clearInterval(timer);
      output.removeAllListeners('data').resume();
      (output as Readable & { unref(): void }).unref();
      resolve(false);
    }, OUTPUT_LINGER_MS / 4);
    output.once('close', () => {
      clearInterval(timer);
      resolve(true);
    });
  });
}
