const SHINGLE_LENGTH = 4;

export const WORDS = /[\p{L}\p{N}_]+/gu;
/** Chinese and Japanese are written without spaces, so each character stands for a word. */
export const WORDS_OR_CHARACTERS =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}_])+/gu;

function shingles(text, tokens) {
  const words = text.match(tokens) ?? [];
  const counts = new Map();
  const total = words.length === 0 ? 0 : Math.max(1, words.length - SHINGLE_LENGTH + 1);
  for (let at = 0; at < total; at++) {
    const shingle = words.slice(at, at + SHINGLE_LENGTH).join(' ');
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return { counts, total };
}

/** The share of the shingles of `text` that `other` has too. An empty text scores 0. */
export function sharedShare(text, other, tokens) {
  const [own, others] = [shingles(text, tokens), shingles(other, tokens)];
  let shared = 0;
  for (const [shingle, count] of own.counts) shared += Math.min(count, others.counts.get(shingle) ?? 0);
  return shared / (own.total || 1);
}

export const f1 = (precision, recall) => (2 * precision * recall) / (precision + recall || 1);

export const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
