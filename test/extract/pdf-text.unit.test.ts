import { expect, test } from 'vitest';
import { pdfText } from '../../src/extract/pdf/pdf-text.js';
import { pdfOf } from '../support/pdf.js';

const read = (file: Buffer) => pdfText(new Uint8Array(file));

test("gives a PDF's lines and pages in order", async () => {
  expect(await read(pdfOf(['Größe\nand more', '', 'The end']))).toEqual({ text: 'Größe\nand more\n\nThe end' });
});

test.each([
  ['a scan', pdfOf(['']), /has no text/],
  ['a cut file', pdfOf(['one', 'two']).subarray(0, 450), /is damaged/],
  ['noise', Buffer.from('%PDF-1.7\n'.padEnd(5000, 'x')), /is damaged/],
  ['a very long document', pdfOf(Array(2001).fill('page')), /over 2,000 pages/],
])('%s gives no text, and the reason', async (_name, file, fault) => {
  expect(await read(file)).toEqual({ text: null, fault: expect.stringMatching(fault) });
});
