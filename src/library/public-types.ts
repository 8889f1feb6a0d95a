// All that the package exports. It ships as the declaration file, so it imports nothing; main.ts is checked against it.

/** Beyond `project`, `spiders` and `home`, each is the `parallel-crawl` flag of that name, with the same values. */
export interface FleetOptions {
  project: string;
  /** Default: the project's active spiders. */
  spiders?: readonly string[] | undefined;
  /** The workspace. Default: PARALLEL_CRAWL_HOME, or the current folder. */
  home?: string | undefined;

  from?: string | undefined;
  only?: 'cloudflare' | 'regular' | undefined;
  exclude?: readonly string[] | undefined;
  tag?: readonly string[] | undefined;
  due?: boolean | undefined;

  exec?: string | undefined;
  scrapy?: boolean | undefined;
  /** Each is `NAME=VALUE`. */
  arg?: readonly string[] | undefined;
  builtin?: boolean | undefined;
  limit?: number | undefined;
  fresh?: boolean | undefined;

  jobs?: string | number | undefined;
  cores?: number | undefined;
  memory?: string | undefined;
  perHost?: number | undefined;
  /** Like every duration: seconds, or text such as `1h30m`. */
  delay?: string | number | undefined;

  /** A PostgreSQL URL; true requires PARALLEL_CRAWL_CLUSTER, and false is this machine. Default: that variable. */
  cluster?: string | boolean | undefined;
  workerWait?: string | number | undefined;

  /** `06:00`, an ISO moment, or a duration from now. */
  until?: string | undefined;
  timeout?: string | number | undefined;
  stallTimeout?: string | number | undefined;
  maxMemory?: string | undefined;
  grace?: string | number | undefined;
  termseq?: string | undefined;
  keepDescendants?: boolean | undefined;
  retries?: number | undefined;
  retryDelay?: string | number | undefined;
  halt?: string | undefined;
  outageWait?: string | number | undefined;
  probe?: string | undefined;

  resume?: boolean | undefined;
  resumeFailed?: boolean | undefined;
  resumeWithin?: string | number | undefined;
  run?: string | undefined;
  joblog?: string | undefined;
}

/** The document of `--dry-run --json`, and the warnings that the command would print. */
export interface FleetPlan {
  readonly project: string;
  readonly spiders: { readonly total: number; readonly cloudflare: number; readonly regular: number };
  readonly cores: number;
  readonly availableMb: number;
  readonly memoryPerSpiderMb: number;
  /** How many run at once. Under `auto`, the most that would. */
  readonly jobs: number;
  readonly auto: boolean;
  /** What set `jobs`, such as `cpu`, `memory` or `option`. */
  readonly limitedBy: string;
  readonly timeoutSeconds: number;
  /** The deadline, as an ISO moment. */
  readonly until: string | null;
  /** How long all the spiders would take, by their last durations. Null when none has one. */
  readonly projectedSeconds: number | null;
  /** The spiders that would not end by the deadline, and the `jobs` with which they would. */
  readonly wontFit: readonly string[];
  readonly jobsToFit: number | null;
  /** The spiders that will start. */
  readonly order: readonly string[];
  /** Those that will not, and why. */
  readonly settled: readonly Pick<JobResult, 'spider' | 'outcome' | 'reason' | 'detail'>[];
  /** The run that this one continues. */
  readonly resumes: string | null;
  /** On a cluster. */
  readonly workers?: readonly { readonly name: string; readonly version: string; readonly slots: number }[];
  readonly warnings: readonly string[];
}

/** How a spider's part in a run ended. The figures are those of its last attempt; null is unknown. */
export interface JobResult {
  readonly spider: string;
  readonly outcome: 'ok' | 'failed' | 'skipped' | 'interrupted' | 'not-started';
  /** A word such as `timeout` or `blocked`; null for `ok`. */
  readonly reason: string | null;
  /** One line for people. */
  readonly detail: string | null;
  readonly attempts: number;
  readonly exitCode: number | null;
  readonly signal: string | null;
  readonly seconds: number;
  readonly pages: number | null;
  readonly items: number | null;
  readonly peakMemoryMb: number | null;
  /** Like `log`, a path that is relative to the workspace where it lies inside. */
  readonly output: string | null;
  readonly log: string | null;
  /** What the checks found wrong. A job that is `ok` and has any is degraded. */
  readonly warnings: readonly JobWarning[];
  /** `crawl`: by its items or pages. `log`: by Scrapy's statistics. `exit`: by its exit code alone. Null if it never ran. */
  readonly judgedBy: 'crawl' | 'log' | 'exit' | null;
  /** Scrapy's final statistics, as it logged them. */
  readonly stats: Readonly<Record<string, number | string | boolean | null>> | null;
  /** Present when it failed or has warnings, and is muted. */
  readonly muted?: true;
}

export interface JobWarning {
  /** A word such as `field` or `failed-pages`. */
  readonly check: string;
  /** The figure, the usual figure, an example and the next step, in one line. */
  readonly message: string;
}

/** The document of `--json`. */
export interface FleetReport {
  /** Null when nothing was left to run, and no earlier run was resumed. */
  readonly run: string | null;
  readonly project: string;
  readonly status: 'finished' | 'halted' | 'interrupted';
  /** What the command would exit with. */
  readonly exitStatus: number;
  readonly seconds: number;
  /** Only when its own network was down. `until` is null if the run ended first. */
  readonly outages?: readonly {
    readonly since: string;
    readonly until: string | null;
    readonly cause: string;
    readonly spiders: number;
  }[];
  /** Faults of the run itself, such as a full disk. */
  readonly errors: readonly string[];
  /** Those that belong to none of its jobs, such as a failed `afterRun` hook. */
  readonly warnings: JobResult['warnings'];
  readonly jobs: readonly JobResult[];
}

/** Later releases may add types: pass over those that you do not know. */
export type FleetEvent =
  | { readonly type: 'run-started'; readonly run: string; readonly logDir: string; readonly plan: FleetPlan }
  | { readonly type: 'job-started'; readonly spider: string; readonly attempt: number }
  | { readonly type: 'job-retrying'; readonly result: JobResult; readonly delaySeconds: number }
  | { readonly type: 'job-ended'; readonly result: JobResult }
  /** `urgent` marks a notification, a ping or a delivery that could not be sent. */
  | { readonly type: 'notice'; readonly message: string; readonly urgent?: true };

export interface FleetControls {
  /** Is not awaited. If it throws, the run is stopped, and `runFleet` then rejects with that error. */
  onEvent?: ((event: FleetEvent) => void) | undefined;
  /** Stops the run as SIGTERM stops the command. `runFleet` still resolves, with the status `interrupted`. */
  signal?: AbortSignal | undefined;
}

/** Works out what a run would do, and starts nothing. */
export declare function planFleet(options: FleetOptions): Promise<FleetPlan>;

/** Resolves when no process of the run is left, whether or not spiders failed. Rejects if the run cannot start. */
export declare function runFleet(options: FleetOptions, controls?: FleetControls): Promise<FleetReport>;
