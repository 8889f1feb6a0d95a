import { MultiBar, type SingleBar } from 'cli-progress';
import cliTruncate from 'cli-truncate';
import type { FleetProgress } from '../../fleet/fleet-events.js';
import { bar } from './bar.js';
import { jobLine, progressLine } from './run-wording.js';

const REFRESH_MS = 200;
const MOST_BAR_CELLS = 24;
/** In a narrow window the bar gives way to the figures beside it. */
const FIGURES_COLUMNS = 50;
const MOST_BUFFERED_CHARACTERS = 65_536;
const CLEAR_BELOW = '\x1b[J';

/** The fleet's bar and a line for each running spider, kept below whatever else is printed. For a terminal only. */
export class FleetBars {
  readonly #terminal: NodeJS.WriteStream;
  readonly #progress: () => FleetProgress;
  readonly #bars: MultiBar;
  readonly #rows: SingleBar[] = [];
  readonly #timer: NodeJS.Timeout;
  #texts: string[] = [];
  #buffered = 0;

  constructor(terminal: NodeJS.WriteStream, progress: () => FleetProgress) {
    this.#terminal = terminal;
    this.#progress = progress;
    this.#bars = new MultiBar({
      stream: terminal,
      format: (_options, _parameters, { row }: { row: number }) => this.#texts[row] ?? '',
      // The spiders' lines must wrap, and no terminal mode is changed that a SIGKILL would leave behind.
      linewrap: true,
      hideCursor: false,
      gracefulExit: false,
      forceRedraw: true,
      clearOnComplete: true,
      // Only #draw redraws, since it knows when the terminal has stopped reading.
      fps: 1e-6,
    });
    this.#timer = setInterval(() => this.#refresh(), REFRESH_MS);
    this.#refresh();
  }

  /** Prints whole lines above the bars. */
  print(text: string): void {
    this.#bars.log(this.#buffered === 0 ? CLEAR_BELOW + text : text);
    this.#buffered += text.length;
    if (this.#buffered > MOST_BUFFERED_CHARACTERS) this.#draw();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#draw();
    this.#bars.stop();
  }

  #refresh(): void {
    if (this.#terminal.writableLength > 0) return;
    const { columns, rows } = this.#terminal;
    const cells = Math.max(4, Math.min(MOST_BAR_CELLS, (columns || 80) - FIGURES_COLUMNS));
    const lines = screenLines(this.#progress(), Math.max(2, Math.floor((rows || 24) / 2)), cells);
    // A row that wrapped would throw the cursor's count off.
    this.#texts = lines.map((line) => cliTruncate(line, (columns || 80) - 1));
    // Rows are blanked rather than removed, so that the display does not jump as jobs come and go.
    while (this.#rows.length < lines.length) this.#rows.push(this.#bars.create(1, 0, { row: this.#rows.length }));
    this.#draw();
  }

  #draw(): void {
    this.#buffered = 0;
    this.#bars.update();
  }
}

function screenLines(progress: FleetProgress, most: number, cells: number): string[] {
  const { running } = progress;
  const shown = running.length < most ? running : running.slice(0, most - 2);
  const nameWidth = Math.max(0, ...shown.map((job) => job.spider.length));
  return [
    `${bar(progress.done, progress.total, cells)} ${progressLine(progress)}`,
    ...shown.map((job) => jobLine(job, nameWidth)),
    ...(shown.length < running.length ? [`  and ${running.length - shown.length} more`] : []),
  ];
}
