import { de, en, es, fr, it, ja, nl, pt, ru, sv, uk, zh } from 'chrono-node';
import { parseWrittenDate } from './written-date.js';

// English is first, so that an ambiguous date is read month first.
const PARSERS = [en, de, fr, es, pt, it, nl, sv, ru, uk, ja, zh].map((language) => language.casual);

export function parseDateInAnyLanguage(text: string): string | null {
  return parseWrittenDate(text, PARSERS);
}
