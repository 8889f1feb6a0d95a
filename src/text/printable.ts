import { stripVTControlCharacters } from 'node:util';

// Control characters but the tab, and the marks that reorder a line on screen.
const UNPRINTABLE = /[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}@/g;

/** What stands in place of a secret. */
export const MASK = '***';

/** One line of text from a site, a child or a file, made safe for a terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(UNPRINTABLE, (character) =>
    character === '\n' || character === '\r' ? ' ' : '\ufffd',
  );
}

export function withoutPasswords(text: string): string {
  return text.replace(URL_PASSWORD, `$1${MASK}@`);
}
