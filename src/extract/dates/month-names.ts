// Month names in any language. Those of the less common ones come from the locale data that Node carries.
import { COMMON_MONTHS } from './common-months.js';

type Months = ReadonlyMap<string, number>;

const SHORTEST_NAME = 3;
const MAX_LANGUAGES = 200;

const byLanguage = new Map<string, Months>();

const plain = (name: string): string =>
  name
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f.]/g, '')
    .replace('ae', 'a');

/** Each month's names: long and short, alone and as inflected in a date. */
function namesIn(language: string): string[][] {
  const common = COMMON_MONTHS.get(language);
  if (common) return common.split(' ').map((forms) => forms.split('/'));
  const formats = (['long', 'short'] as const).flatMap((month) =>
    [{ month }, { month, day: 'numeric' as const }].map(
      (fields) => new Intl.DateTimeFormat([language, 'en'], { ...fields, calendar: 'gregory', timeZone: 'UTC' }),
    ),
  );
  return Array.from({ length: 12 }, (_, month) =>
    formats.flatMap((format) =>
      format
        .formatToParts(Date.UTC(2001, month, 15))
        .filter(({ type }) => type === 'month')
        .map(({ value }) => plain(value).split(/[ ’]/).at(-1) ?? ''),
    ),
  );
}

/** Every name and abbreviation. One that fits two months, such as the French "jui", maps to 0. */
function monthsIn(language: string): Months {
  const known = byLanguage.get(language);
  if (known) return known;
  const months = new Map<string, number>();
  const names = namesIn(language).flatMap((forms, at) => forms.map((name) => [name, at + 1] as const));
  for (const [name, month] of names) {
    for (let length = SHORTEST_NAME; length < name.length; length++) {
      const start = name.slice(0, length);
      months.set(start, (months.get(start) ?? month) === month ? month : 0);
    }
  }
  for (const [name, month] of names) months.set(name, month);
  if (byLanguage.size >= MAX_LANGUAGES) byLanguage.clear();
  byLanguage.set(language, months);
  return months;
}

/** From 1, or undefined for a word that is no month. `languages` are tried first. */
export function monthNumber(word: string, languages: readonly string[]): number | undefined {
  const name = plain(word);
  const own = languages.flatMap((language) => /^[a-z]{2,3}(?![a-z])/.exec(language.toLowerCase()) ?? []);
  for (const language of [...own, ...COMMON_MONTHS.keys()]) {
    const month = monthsIn(language).get(name);
    if (month) return month;
  }
  return undefined;
}
