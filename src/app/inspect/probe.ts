import { UserError } from '../../errors/user-error.js';
import { askProgram } from '../../machine/processes/ask-program.js';
import { builtProgram } from '../../machine/processes/built-programs.js';
import type { PreviewOrder, SitePreview } from '../../model/site-preview.js';
import type { ArchiveOrder, ArchiveTest, ProbeOrder, UrlTest, UrlVerdict } from '../../model/url-test.js';

const LIMITS = { heapMb: 512, answerMb: 32, timeoutMs: 180_000 };
const MAX_AT_ONCE = 4;
const FAULTS = {
  timeout: `the test was ended after ${LIMITS.timeoutMs / 1000} s; lower DOWNLOAD_TIMEOUT or MAX_SCROLLS to see how far it gets`,
  'too-large': `the page gave over ${LIMITS.answerMb} MB of items and links; narrow the selectors`,
  died: `the test ended early, perhaps for needing over ${LIMITS.heapMb} MB; try a smaller page`,
};

/** Too many probes are running. A server answers 429. */
export class ProbesBusyError extends UserError {
  override readonly name: string = 'ProbesBusyError';
}

let running = 0;

/** Applies a definition to a URL, to the first pages of its site or to its archive, in a child process. */
export function probe(order: ProbeOrder & { task: 'test' }, signal?: AbortSignal): Promise<UrlTest>;
export function probe(order: ProbeOrder & { task: 'judge' }, signal?: AbortSignal): Promise<UrlVerdict>;
export function probe(order: PreviewOrder, signal?: AbortSignal): Promise<SitePreview>;
export function probe(order: ArchiveOrder, signal?: AbortSignal): Promise<ArchiveTest>;
export async function probe(order: ProbeOrder | PreviewOrder | ArchiveOrder, signal?: AbortSignal): Promise<object> {
  if (running >= MAX_AT_ONCE) throw new ProbesBusyError(`${MAX_AT_ONCE} URL tests are running; try again shortly`);
  running += 1;
  try {
    const question = { ...LIMITS, file: builtProgram('probe'), line: JSON.stringify(order), signal };
    const answer = await askProgram<object>(question);
    if ('fault' in answer) throw new UserError(FAULTS[answer.fault]);
    return answer.result;
  } finally {
    running -= 1;
  }
}
