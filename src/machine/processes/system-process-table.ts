import { LinuxProcessTable } from './linux-process-table.js';
import type { ProcessTable } from './process-table.js';
import { PsProcessTable } from './ps-process-table.js';

/** `younger` is enough for the jobs of this process; the jobs of a dead supervisor need `all`. */
export function systemProcessTable(scope: 'younger' | 'all'): ProcessTable {
  return process.platform === 'linux' ? new LinuxProcessTable(scope) : new PsProcessTable();
}
