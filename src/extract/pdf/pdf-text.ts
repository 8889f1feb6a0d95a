import { getDocumentProxy } from 'unpdf';
import { errorMessage } from '../../errors/user-error.js';
import { grouped, shortened } from '../../text/wording.js';
import type { PdfText } from '../page-reader.js';

const MAX_PAGES = 2000;
const MAX_CHARACTERS = 5_000_000;

const without = (fault: string): PdfText => ({ text: null, fault });

async function textOf(bytes: Uint8Array): Promise<PdfText> {
  // Without stopAtErrors, a page that breaks off would pass for a whole one.
  const document = await getDocumentProxy(bytes, { isEvalSupported: false, stopAtErrors: true, verbosity: 0 });
  if (document.numPages > MAX_PAGES) return without(`the PDF has over ${grouped(MAX_PAGES)} pages`);
  const pages: string[] = [];
  let characters = 0;
  for (let number = 1; number <= document.numPages; number++) {
    const page = await document.getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    characters += text.length;
    if (characters > MAX_CHARACTERS) return without(`the PDF has over ${grouped(MAX_CHARACTERS)} characters`);
    pages.push(text.replace(/[^\P{Cc}\n\t]/gu, '').trim());
  }
  const text = pages.filter(Boolean).join('\n\n');
  return text === '' ? without('the PDF has no text, and may be a scan') : { text };
}

/** All of a PDF's text, with a blank line between its pages, or none and the reason. */
export async function pdfText(bytes: Uint8Array): Promise<PdfText> {
  try {
    return await textOf(bytes);
  } catch (error) {
    if ((error as Error).name === 'PasswordException') return without('the PDF needs a password');
    return without(`the PDF is damaged: ${shortened(errorMessage(error), 100)}`);
  }
}
