export interface StopStep {
  readonly signal: NodeJS.Signals;
  readonly waitMs: number;
}

/** How a job's processes are ended. SIGKILL follows the last step. */
export interface StopPolicy {
  readonly steps: readonly StopStep[];
  /** Spare descendants that left the job's process group. */
  readonly keepDescendants: boolean;
}
