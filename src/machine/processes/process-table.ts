/** Every job carries its mark in this variable, and its descendants inherit it wherever they go. */
export const MARK_VARIABLE = 'PARALLEL_CRAWL_JOB';

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** The group again, where the system does not tell sessions. */
  readonly session: number;
  /** With the pid, this names one process for good: a reused pid has another birth. */
  readonly birth: string;
  readonly rssMb: number;
  /** More than one when a job runs a fleet of its own. */
  readonly marks: readonly string[];
}

export interface ProcessTable {
  /** The live processes that could belong to a job. Zombies are dead. */
  snapshot(): ProcessEntry[];
  birthOf(pid: number): string | null;
  /** PSS where the system has it, since a browser's processes share half of their RSS. */
  memoryMbOf(process: ProcessEntry): number;
}

export function marksIn(environment: string): string[] {
  return new RegExp(`(?:^|[\\0 ])${MARK_VARIABLE}=([\\w.,]+)`).exec(environment)?.[1]?.split(',') ?? [];
}
