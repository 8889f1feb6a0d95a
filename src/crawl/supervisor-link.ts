import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { errorCode } from '../errors/user-error.js';
import { blockFor } from '../machine/block-for.js';
import { type CrawlControl, type CrawlOrder, type CrawlReport, REPORT_DESCRIPTOR } from '../model/crawl-messages.js';
import { printable, withoutPasswords } from '../text/printable.js';

const STDOUT = 1;
const STDERR = 2;
const MAX_LINE_CHARACTERS = 1000;

/** The crawler's side of its conversation with the supervisor. */
export interface SupervisorLink {
  /** Aborted, with the name of a signal as the reason, when the crawl must save itself and exit. */
  readonly stop: AbortSignal;
  /** Controls that came before are delivered at once. */
  onControl(listener: (control: CrawlControl) => void): void;
  report(report: CrawlReport): void;
  say(line: string): void;
  warn(line: string): void;
}

/** The order is null when the crawler is stopped before it has one. */
export function connectToSupervisor(): { link: SupervisorLink; order: Promise<CrawlOrder | null> } {
  const stopping = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stopping.abort(signal));
  const lines = createInterface({ input: process.stdin });
  // The supervisor holds the other end for as long as it lives.
  for (const event of ['close', 'error']) lines.on(event, () => stopping.abort('SIGTERM'));

  const early: CrawlControl[] = [];
  let deliver = (control: CrawlControl): void => void early.push(control);
  const order = new Promise<CrawlOrder | null>((resolve) => {
    stopping.signal.addEventListener('abort', () => resolve(null));
    lines.once('line', (first) => {
      resolve(JSON.parse(first));
      lines.on('line', (line) => deliver(JSON.parse(line)));
    });
  });

  const link: SupervisorLink = {
    stop: stopping.signal,
    onControl(listener): void {
      deliver = listener;
      for (const control of early.splice(0)) listener(control);
    },
    report: (report) => writeLine(REPORT_DESCRIPTOR, JSON.stringify(report)),
    say: (line) => writeLine(STDOUT, forPeople(line)),
    warn: (line) => writeLine(STDERR, forPeople(line)),
  };
  return { link, order };
}

export function forPeople(line: string): string {
  return printable(withoutPasswords(line)).slice(0, MAX_LINE_CHARACTERS);
}

/** Synchronous, so nothing is lost at exit. A reader that has gone away costs the line and no more. */
function writeLine(descriptor: number, line: string): void {
  let rest = Buffer.from(`${line}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return;
      blockFor(10);
    }
  }
}
