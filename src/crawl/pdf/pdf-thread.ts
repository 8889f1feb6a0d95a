// A small PDF can loop for ever or swell to gigabytes, so each is read in a thread that can be ended from outside.
import { Worker } from 'node:worker_threads';
import type { PdfText } from '../../extract/page-reader.js';
import { builtProgram } from '../../machine/processes/built-programs.js';
import { MB } from '../../model/units.js';

export interface ThreadLimits {
  readonly seconds: number;
  readonly memoryMb: number;
}

const LIMITS: ThreadLimits = { seconds: 60, memoryMb: 400 };
const LOOK_EVERY_MS = 20;

let queue: Promise<unknown> = Promise.resolve();

export async function runPdfThread(program: string, body: Buffer, limits: ThreadLimits): Promise<PdfText> {
  const startedAt = performance.now();
  const memoryBefore = process.memoryUsage.rss();
  const bytes = new Uint8Array(body);
  // The library prints remarks on sloppy files, which are no part of a crawl's output.
  const thread = new Worker(program, { workerData: bytes, transferList: [bytes.buffer], stdout: true, stderr: true });
  thread.stdout.resume();
  thread.stderr.resume();
  let watch: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve) => {
      const giveUp = (fault: string): void => resolve({ text: null, fault });
      thread.on('message', resolve);
      thread.on('error', ({ message }) => giveUp(`the PDF could not be read: ${message}`));
      thread.on('exit', () => giveUp('the PDF is damaged: reading it came to no end'));
      // A thread's own limits leave out buffers, which is where a PDF swells.
      watch = setInterval(() => {
        if (process.memoryUsage.rss() - memoryBefore > limits.memoryMb * MB) {
          giveUp(`the PDF needs over ${limits.memoryMb} MB of memory to read`);
        } else if (performance.now() - startedAt > limits.seconds * 1000) {
          giveUp(`the PDF takes over ${limits.seconds} s to read`);
        }
      }, LOOK_EVERY_MS);
    });
  } finally {
    clearInterval(watch);
    await thread.terminate();
  }
}

/** One PDF at a time, so that the limit on memory is also the crawl's. */
export function textInThread(body: Buffer, signal: AbortSignal): Promise<PdfText> {
  const text = queue.then(() => (signal.aborted ? { text: null } : runPdfThread(builtProgram('pdf'), body, LIMITS)));
  queue = text.catch(() => undefined);
  return text;
}
