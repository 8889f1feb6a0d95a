import type { PdfText } from '../../extract/page-reader.js';
import type { Settings } from '../../model/definition.js';
import type { FetchResponse } from '../fetch/fetcher.js';

/** Viewers look this far for the mark that begins a PDF. */
const MARK_WITHIN_BYTES = 1024;

export const LINK_ONLY: PdfText = { text: null };

/** Servers label PDFs with every type there is, so the bytes decide. A page may quote the mark, but not begin with it. */
function isPdf({ headers, body }: FetchResponse): boolean {
  const start = body.toString('latin1', 0, MARK_WITHIN_BYTES);
  return /html|xml|json|text\//i.test(headers['content-type'] ?? '')
    ? /^\s*%PDF-/.test(start)
    : start.includes('%PDF-');
}

/** Undefined for an answer that is no PDF, and where there is no `mode`. */
export async function pdfIn(
  answer: FetchResponse,
  mode: Settings['PDF_MODE'],
  signal: AbortSignal,
): Promise<PdfText | undefined> {
  if (mode === undefined || !isPdf(answer)) return undefined;
  return mode === 'extract' ? (await import('./pdf-thread.js')).textInThread(answer.body, signal) : LINK_ONLY;
}
