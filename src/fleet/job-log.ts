// GNU parallel's job log: a header, then one tab-separated row for each job that ended by itself or by a limit.
import { appendFileSync, closeSync, ftruncateSync, mkdirSync, openSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { JobResult } from '../model/jobs.js';
import { explainStorageFault } from '../model/storage-fault.js';
import { UserError } from '../model/user-error.js';
import type { FleetJob } from './launcher.js';
import { exitValueOf, signalNumberOf } from './policy/scoreboard.js';

const HEADER = 'Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n';
const ROW = /^(\d+)\t[^\t]*\t *([\d.]+)\t *([\d.]+)\t\d+\t\d+\t(-?\d+)\t(\d+)\t(.*)$/;
const LARGEST_BYTES = 256 * 2 ** 20;

export interface JobLogRow {
  readonly seq: number;
  readonly startedAt: number;
  readonly seconds: number;
  readonly command: string;
  readonly succeeded: boolean;
}

export interface RowFacts {
  readonly startedAt: number;
  readonly stdoutBytes: number;
  readonly host?: string | undefined;
}

export function formatRow(job: FleetJob, result: JobResult, facts: RowFacts): string {
  const columns = [
    job.seq,
    facts.host ?? ':',
    (facts.startedAt / 1000).toFixed(3),
    result.seconds.toFixed(3).padStart(10),
    0,
    facts.stdoutBytes,
    exitValueOf(result),
    result.outcome === 'ok' ? 0 : signalNumberOf(result.signal),
    job.loggedCommand,
  ];
  return `${columns.join('\t')}\n`;
}

/** The whole rows of a job log, and how many other lines it has. One that does not exist yet has neither. */
export function readJobLog(file: string): { rows: JobLogRow[]; damagedLines: number } {
  // What follows the last line break is a row that a crash cut short.
  const lines = checkedText(file).split(/\r?\n/).slice(0, -1);
  const filled = lines.filter((line) => !HEADER.startsWith(line.trim()));
  const rows = filled.flatMap((line) => {
    const [, seq, start, runtime, exitValue, signal, command] = ROW.exec(line) ?? [];
    if (command === undefined) return [];
    // Older versions of GNU parallel log a killed job with Exitval 0.
    const succeeded = exitValue === '0' && signal === '0';
    return {
      seq: Number(seq),
      startedAt: Math.round(Number(start) * 1000),
      seconds: Number(runtime),
      command,
      succeeded,
    };
  });
  return { rows, damagedLines: filled.length - rows.length };
}

export class JobLogWriter {
  readonly #file: string;
  readonly #descriptor: number;
  #mayBeTorn = false;

  constructor(file: string, mode: 'append' | 'replace') {
    this.#file = file;
    try {
      mkdirSync(dirname(file), { recursive: true });
      // A torn row is removed, not closed: with a line break after it, half a name could pass for a whole one.
      const kept = mode === 'append' ? wholeRowBytes(file) : 0;
      this.#descriptor = openSync(file, 'a');
      if (kept !== null && statSync(file).isFile()) ftruncateSync(this.#descriptor, kept);
      if (kept === 0) appendFileSync(this.#descriptor, HEADER);
    } catch (error) {
      throw explainStorageFault(error, file);
    }
  }

  /** One write in append mode, so that rows of overlapping runs never mix. */
  append(row: string): void {
    try {
      // A disk that filled in mid-row may have room again, and the next row must not be glued to the stump.
      const kept = this.#mayBeTorn ? wholeRowBytes(this.#file) : null;
      if (kept) ftruncateSync(this.#descriptor, kept);
      appendFileSync(this.#descriptor, row);
      this.#mayBeTorn = false;
    } catch (error) {
      this.#mayBeTorn = true;
      throw explainStorageFault(error, this.#file);
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** How much of the file to keep, or null for all of it. */
function wholeRowBytes(file: string): number | null {
  if (checkedText(file).trim() === '') return 0;
  const bytes = readFileSync(file);
  const end = bytes.lastIndexOf('\n') + 1;
  return end === bytes.length ? null : end;
}

function checkedText(file: string): string {
  let text = '';
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    if (stat && stat.size > LARGEST_BYTES) throw new UserError(`${file} is over 256 MB; start a new job log`);
    if (stat?.isFile() || stat?.isDirectory()) text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw explainStorageFault(error, file);
  }
  const first = text.trimStart().split(/\r?\n/, 1)[0] ?? '';
  if (HEADER.startsWith(first.trimEnd()) || ROW.test(first)) return text;
  throw new UserError(
    `${file} is not a job log: its first line should be Seq, Host, Starttime and so on, between tabs; name another file`,
  );
}
