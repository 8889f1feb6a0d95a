// GNU parallel's job log: a header, then one tab-separated row for each job that ended by itself or by a limit.

import { appendFileSync, closeSync, ftruncateSync, mkdirSync, openSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { explainStorageFault } from '../errors/storage-fault.js';
import { UserError } from '../errors/user-error.js';
import type { JobResult } from '../model/jobs.js';
import { MB } from '../model/units.js';
import type { FleetJob } from './launcher.js';
import { exitValueOf, signalNumberOf } from './policy/scoreboard.js';

const HEADER = 'Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n';
const COLUMNS = HEADER.trim().toLowerCase().split('\t');
/** A spreadsheet may round a time, or write it with a comma or an exponent. */
const TIME = /^\d+(?:[.,]\d*)?(?:e[+-]?\d+)?$/i;
const WHOLE = /^-?\d+$/;
const MAX_TITLE_LINES = 20;
const ENCODING_REMEDY = ' in UTF-8 with LF or CRLF line ends; save it that way, or name another file';
const LARGEST_BYTES = 256 * MB;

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

function cellsOf(line: string): string[] {
  return line.split('\t').map((cell) =>
    cell
      .trim()
      .replace(/^"(.*)"$/, '$1')
      .trim(),
  );
}

function isHeader(line: string): boolean {
  const cells = cellsOf(line.toLowerCase());
  return COLUMNS.every((column, index) => cells[index] === column);
}

function rowOf(line: string): JobLogRow | null {
  const [seq = '', , start = '', runtime = '', , , exitValue = '', signal = '', ...command] = cellsOf(line);
  const isSound = [seq, exitValue, signal].every((cell) => WHOLE.test(cell)) && TIME.test(start) && TIME.test(runtime);
  if (!isSound || command.length === 0) return null;
  return {
    seq: Number(seq),
    startedAt: Math.round(Number(start.replace(',', '.')) * 1000),
    seconds: Number(runtime.replace(',', '.')),
    command: command.join('\t'),
    // Older versions of GNU parallel log a killed job with Exitval 0.
    succeeded: exitValue === '0' && signal === '0',
  };
}

/** The whole rows of a job log, and how many others it has. One that does not exist yet has neither. */
export function readJobLog(file: string): { rows: JobLogRow[]; damagedLines: number; lacksLastBreak: boolean } {
  const lines = linesOf(file);
  // What follows the last line break may be a row that a crash cut short.
  const lacksLastBreak = rowOf(lines.pop() ?? '') !== null;
  const filled = lines.filter((line) => line.trim() !== '' && !isHeader(line));
  const rows = filled.flatMap((line) => rowOf(line) ?? []);
  return { rows, damagedLines: filled.length - rows.length, lacksLastBreak };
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
  if (linesOf(file).every((line) => line.trim() === '')) return 0;
  const bytes = readFileSync(file);
  const end = bytes.lastIndexOf('\n') + 1;
  return end === bytes.length ? null : end;
}

/** From the header on. A log that we could not add to, or GNU parallel could not read, is refused. */
function linesOf(file: string): string[] {
  let text = '';
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    if (stat && stat.size > LARGEST_BYTES) throw new UserError(`${file} is over 256 MB; start a new job log`);
    if (stat?.isFile() || stat?.isDirectory()) text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw explainStorageFault(error, file);
  }
  const lines = text.trimStart().split('\n');
  const [first = ''] = lines;
  if (/\0|\r./.test(first.replace(/\r+$/, ''))) throw new UserError(`${file} is not a job log${ENCODING_REMEDY}`);
  if (HEADER.startsWith(first.trimEnd()) || rowOf(first)) return lines;
  const header = lines.slice(0, MAX_TITLE_LINES).findIndex(isHeader);
  if (header >= 0) return lines.slice(header);
  const remedy = /\bseq\b.*\bexitval\b/i.test(first) ? 'save it with those columns and tabs' : 'name another file';
  throw new UserError(
    `${file} is not a job log: its header should be ${HEADER.trim().replaceAll('\t', ', ')}, between tabs; ${remedy}`,
  );
}
