import type { ExplainedOutcome, JobResult } from '../model/jobs.js';
import type { FleetJob } from './launcher.js';
import type { JobQueue } from './policy/job-queue.js';
import { failedInCircle, Upstreams } from './policy/upstreams.js';
import type { RunRecord } from './run-record.js';
import type { RunWindow } from './run-window.js';
import type { SupervisorPlan } from './supervisor-plan.js';

/** What a queued job needs besides a slot: that the spiders before it have succeeded, and enough time. */
export class StartConditions {
  readonly #upstreams: Upstreams;
  readonly #window: RunWindow | null;
  readonly #record: RunRecord;
  readonly #hasDependencies: boolean;
  #mayHaveChanged = true;

  constructor({ jobs, settled }: SupervisorPlan, window: RunWindow | null, record: RunRecord) {
    this.#upstreams = new Upstreams([...jobs, ...settled.map(({ job }) => job)].map(({ spider }) => spider));
    this.#window = window;
    this.#record = record;
    this.#hasDependencies = jobs.some(({ after }) => after.length > 0);
  }

  areMetBy(job: FleetJob): boolean {
    return this.#upstreams.waitsFor(job).length === 0 && !this.#window?.obstacleTo(job);
  }

  ended(result: JobResult): void {
    this.#upstreams.ended(result);
    this.#mayHaveChanged ||= this.#hasDependencies && result.outcome !== 'ok';
  }

  /** Time has passed, and other runs have gone on. */
  lookAgain(): void {
    this.#mayHaveChanged ||= this.#hasDependencies || this.#window !== null;
  }

  /** The queued jobs that can no longer meet them. The caller settles each, which may show more. */
  *hopelessIn(queue: JobQueue<FleetJob>): Generator<[FleetJob, ExplainedOutcome]> {
    while (this.#mayHaveChanged) {
      this.#mayHaveChanged = false;
      const states = this.#record.statesElsewhere(this.#upstreams.elsewhere(queue.all()));
      this.#upstreams.seenElsewhere(states);
      const circles = [...states.values()].includes('live') ? this.#record.circlesElsewhere() : null;
      for (const job of queue.all()) {
        const circle = circles?.get(job.spider);
        const obstacle = circle
          ? failedInCircle(circle)
          : (this.#upstreams.obstacleTo(job) ?? this.#window?.obstacleTo(job));
        // Settling one job may halt the run, which empties the queue.
        if (obstacle && queue.size > 0) yield [job, obstacle];
      }
    }
  }
}
