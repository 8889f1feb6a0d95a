import { UserError } from '../../errors/user-error.js';

const MAX_QUERY_CHARACTERS = 2000;
const TERM = /["“]([^"“”]*)["”]|[^\s"“”]+/gu;
const SEARCHABLE = /[\p{L}\p{N}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

export interface SearchTerms {
  /** Each is an FTS5 string, in which nothing is syntax. */
  readonly phrases: readonly string[];
  /** In scripts without spaces, where the index knows no words. */
  readonly substrings: readonly string[];
}

/** Words, and phrases between double quotes. Every other character is text. */
export function searchTerms(query: string): SearchTerms {
  if (query.length > MAX_QUERY_CHARACTERS) {
    throw new UserError(`the query is over ${MAX_QUERY_CHARACTERS} characters long; search for fewer words`);
  }
  const typed = [
    ...query
      .toWellFormed()
      .normalize()
      .replace(/\p{Cc}/gu, ' ')
      .matchAll(TERM),
  ];
  const terms = [...new Set(typed.map(([word, phrase]) => phrase ?? word))].filter((term) => SEARCHABLE.test(term));
  return {
    phrases: terms.filter((term) => !UNSPACED.test(term)).map((term) => `"${term}"`),
    substrings: terms.filter((term) => UNSPACED.test(term)),
  };
}
