// URLs are stored percent-encoded, which nobody can read or type when the path is not in Latin letters.

/** One character's bytes in UTF-8. */
const ENCODED =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;
/**
 * ASCII, which would change what the URL means; whatever is invisible or reorders a line; and the look-alikes of
 * a URL's own punctuation.
 */
const KEPT_ENCODED = /[\p{ASCII}\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\u2044\u2215\u29f8／＼？＃＠]/u;

/** Text with a faulty percent code comes back as it is. */
export function decodedComponent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * A URL, or a sentence that quotes one, with its letters in place of their percent codes. It is for showing: it is safe
 * in a page and a terminal, and names the same page when it is pasted back. Bytes that are not UTF-8 stay as they are.
 */
export function readableUrl(text: string): string {
  return text.replace(ENCODED, (bytes) => {
    const character = decodedComponent(bytes);
    return KEPT_ENCODED.test(character) ? bytes : character;
  });
}

/** Every spelling by which a search should find it: as stored, as shown, and wholly decoded. Never show this. */
export function searchableUrl(text: string): string {
  if (!text.includes('%')) return text;
  return [...new Set([text, readableUrl(text), text.replace(ENCODED, decodedComponent)])].join(' ');
}
