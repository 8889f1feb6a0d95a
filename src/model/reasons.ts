export const OUTCOMES = ['ok', 'failed', 'skipped', 'interrupted', 'not-started'] as const;
export type Outcome = (typeof OUTCOMES)[number];

interface ReasonRules {
  /** The outcomes that it can explain. Each `failed` job counts in the run's exit status. */
  readonly of: readonly Exclude<Outcome, 'ok'>[];
  /** False where the same definition, site and limits would fail again, or the site should not be pressed. */
  readonly retried: boolean;
  /** What `--halt` counts a failure as. An `ignored` job, failed or not, also leaves the total behind a percentage. */
  readonly halt: 'fail' | 'done' | 'ignored';
  /** Its Exitval in the job log, which `--halt now,fail=1` exits with: the child's, or -1 as in GNU parallel. */
  readonly exit: 'child' | -1;
  /** Whether the attempt ran long enough for its duration and memory to predict the next one's. */
  readonly fullRun: boolean;
}

/** Every reason that a job can end with. The types and the API's enums derive from this table. */
export const REASONS = {
  exit: { of: ['failed'], retried: true, halt: 'fail', exit: 'child', fullRun: false },
  signal: { of: ['failed', 'interrupted', 'not-started'], retried: true, halt: 'fail', exit: 'child', fullRun: false },
  timeout: { of: ['failed'], retried: true, halt: 'fail', exit: -1, fullRun: true },
  stalled: { of: ['failed'], retried: true, halt: 'fail', exit: -1, fullRun: false },
  memory: { of: ['failed'], retried: false, halt: 'fail', exit: -1, fullRun: false },
  invalid: { of: ['failed'], retried: false, halt: 'ignored', exit: 'child', fullRun: false },
  unreachable: { of: ['failed'], retried: true, halt: 'fail', exit: 'child', fullRun: false },
  blocked: { of: ['failed'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  empty: { of: ['failed'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  held: { of: ['failed'], retried: false, halt: 'done', exit: 'child', fullRun: true },
  output: { of: ['failed'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  errors: { of: ['failed'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  'already-running': { of: ['skipped'], retried: false, halt: 'ignored', exit: 'child', fullRun: false },
  'already-done': { of: ['skipped'], retried: false, halt: 'ignored', exit: 'child', fullRun: false },
  'not-due': { of: ['skipped'], retried: false, halt: 'ignored', exit: 'child', fullRun: false },
  upstream: { of: ['skipped'], retried: false, halt: 'ignored', exit: 'child', fullRun: false },
  deadline: { of: ['interrupted', 'not-started'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  outage: { of: ['interrupted', 'not-started'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  halted: { of: ['interrupted', 'not-started'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
  cancelled: { of: ['interrupted'], retried: false, halt: 'ignored', exit: 'child', fullRun: false },
  crashed: { of: ['interrupted', 'not-started'], retried: false, halt: 'fail', exit: 'child', fullRun: false },
} as const satisfies Record<string, ReasonRules>;

type Name = keyof typeof REASONS;
export type ReasonOf<Of extends Outcome> = Of extends 'ok'
  ? null
  : { [Key in Name]: Of extends (typeof REASONS)[Key]['of'][number] ? Key : never }[Name];

export const ALL_REASONS = Object.keys(REASONS) as Name[];
export const FAILURE_REASONS: ReasonOf<'failed'>[] = ALL_REASONS.filter((name): name is ReasonOf<'failed'> =>
  REASONS[name].of.some((outcome) => outcome === 'failed'),
);
