// Sizes are in bytes of UTF-8, which follow a model's tokens across scripts far better than characters do.
import type { PageContent } from '../pages/page-content.js';

export type PageText = Pick<PageContent, 'title' | 'text'>;

/** Where a passage is in its page's text, in UTF-16 units. */
export interface Passage {
  readonly start: number;
  readonly length: number;
}

/** With the title, this usually fits the 512 tokens of a small model. */
export const PASSAGE_BYTES = 1200;
const TITLE_BYTES = 200;
/** The best place to cut comes first: a paragraph, a line, a sentence, a word. */
const BREAKS = [/^.*\n\s*\n/s, /^.*\n/s, /^.*(?:[.!?]\s|[。！？।])/s, /^.*\s/s];
const encoder = new TextEncoder();
const room = new Uint8Array(PASSAGE_BYTES);

/** The length of the longest start of a text that fits, and ends at a break if its second half has one. */
export function firstCut(text: string, bytes: number): number {
  const { read } = encoder.encodeInto(text.slice(0, bytes + 1), room.subarray(0, bytes));
  if (read === text.length) return read;
  const half = read >> 1;
  for (const pattern of BREAKS) {
    const found = pattern.exec(text.slice(half, read));
    if (found) return half + found[0].length;
  }
  return read;
}

/** A page that has only a title gets one empty passage. */
export function passagesOf({ title, text }: PageText): Passage[] {
  const passages: Passage[] = [];
  for (let start = 0; start < text.length; ) {
    const length = firstCut(text.slice(start), PASSAGE_BYTES);
    if (text.slice(start, start + length).trim() !== '') passages.push({ start, length });
    start += length;
  }
  return passages.length === 0 && title?.trim() ? [{ start: 0, length: 0 }] : passages;
}

export function onOneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

export function textOf({ text }: PageText, { start, length }: Passage): string {
  return onOneLine(text.slice(start, start + length));
}

/** What the model is given. The title says what a passage from the middle of a page is about. */
export function inputOf(page: PageText, passage: Passage): string {
  const title = page.title?.trim() ?? '';
  return `${onOneLine(title.slice(0, firstCut(title, TITLE_BYTES)))}\n\n${textOf(page, passage)}`.trim();
}
