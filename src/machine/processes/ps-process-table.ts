import { execFileSync } from 'node:child_process';
import { MB } from '../../model/units.js';
import { marksIn, type ProcessEntry, type ProcessTable } from './process-table.js';

const COLUMNS = 'pid=,ppid=,pgid=,rss=,state=,lstart=,command=';
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\S+\s+\S+\s+\d+\s+\S+\s+\d+)\s(.*)$/;
const SHOW_ENVIRONMENT = process.platform === 'darwin' ? '-E' : 'e';

/** For systems without /proc, such as macOS. */
export class PsProcessTable implements ProcessTable {
  snapshot(): ProcessEntry[] {
    return list(['-A']).filter((entry) => entry.pid !== process.pid);
  }

  birthOf(pid: number): string | null {
    try {
      return list(['-p', String(pid)])[0]?.birth ?? null;
    } catch {
      return null;
    }
  }

  memoryMbOf(entry: ProcessEntry): number {
    return entry.rssMb;
  }
}

function list(selection: string[]): ProcessEntry[] {
  const text = execFileSync('/bin/ps', [...selection, '-ww', '-o', COLUMNS, SHOW_ENVIRONMENT], {
    encoding: 'utf8',
    // Births are compared as text between processes, so they must not follow the locale or the time zone.
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: 256 * MB,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return text.split('\n').flatMap((line) => {
    const [, pid, parent, group, rssKb, state, birth, command] = ROW.exec(line) ?? [];
    if (!birth || state?.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: Number(group),
      birth,
      rssMb: Number(rssKb) / 1024,
      marks: marksIn(command ?? ''),
    };
  });
}
