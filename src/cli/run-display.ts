import type { RunListener } from '../app/run/execute/start-run.js';
import type { FleetEvent, FleetProgress } from '../fleet/fleet-events.js';
import type { LineSink } from '../fleet/job-output.js';
import type { FleetJob, OutputStream } from '../fleet/launcher.js';
import { canDrawBars } from './print/bar.js';
import type { FleetBars } from './print/fleet-bars.js';
import { asJson, asText } from './print/lines.js';
import { Outlet } from './print/outlet.js';
import { eventLine, progressLine } from './print/run-wording.js';
import { tagged, tagOf } from './print/tagged-lines.js';

const PLAIN_PROGRESS_MS = 10_000;

export interface DisplayOptions {
  readonly json?: boolean | undefined;
  readonly quiet?: boolean | undefined;
  /** Undefined is bars on a terminal and nothing elsewhere. */
  readonly progress?: boolean | undefined;
}

/** Decides where each thing that a run has to say goes. Under --json, standard output holds the document alone. */
export class RunDisplay {
  readonly #options: DisplayOptions;
  readonly #outlets = { stdout: new Outlet(process.stdout), stderr: new Outlet(process.stderr) };
  #bars: FleetBars | undefined;
  #plainProgress: NodeJS.Timeout | undefined;

  constructor(options: DisplayOptions) {
    this.#options = options;
  }

  /** Our own words, shown even under --quiet. */
  say(lines: readonly string[], stream: OutputStream = 'stdout'): void {
    if (lines.length > 0) this.#outletOf(stream).write(asText(lines));
  }

  narrate(lines: readonly string[]): void {
    if (!this.#options.quiet) this.say(lines);
  }

  document(document: unknown): void {
    if (this.#options.json) this.#outlets.stdout.write(asJson(document));
  }

  listener(project: string, tagstring: string | undefined): RunListener {
    const event = (happened: FleetEvent): void => {
      const line = eventLine(happened);
      if (happened.type === 'notice' && happened.urgent) this.say([happened.message], 'stderr');
      else if (line !== null) this.narrate([line]);
    };
    const linesOf = (job: FleetJob): LineSink => {
      const tag = tagOf(job, project, tagstring);
      return (stream, lines) => (this.#options.quiet ? undefined : this.#outletOf(stream).offer(tagged(tag, lines)));
    };
    return { event, linesOf };
  }

  async showProgress(progress: () => FleetProgress): Promise<void> {
    const { quiet, progress: asked } = this.#options;
    if (!(asked ?? !quiet)) return;
    if (canDrawBars()) {
      const { FleetBars } = await import('./print/fleet-bars.js');
      const bars = new FleetBars(process.stderr, progress);
      this.#bars = bars;
      this.#outlets.stderr.detour = (text): void => bars.print(text);
    } else if (asked) {
      this.#plainProgress = setInterval(() => this.say([progressLine(progress())], 'stderr'), PLAIN_PROGRESS_MS);
    }
  }

  hideProgress(): void {
    clearInterval(this.#plainProgress);
    this.#bars?.stop();
    this.#bars = undefined;
    this.#outlets.stderr.detour = null;
  }

  /** On a terminal all goes through the stream that has the bars, which keeps it in order. */
  #outletOf(stream: OutputStream): Outlet {
    const merged = this.#options.json || (process.stdout.isTTY && process.stderr.isTTY);
    return this.#outlets[merged ? 'stderr' : stream];
  }
}
