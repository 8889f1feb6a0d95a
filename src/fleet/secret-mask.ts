import { literalPattern } from '../text/literal-pattern.js';
import { MASK } from '../text/printable.js';

/** A short word or number would be found in all sorts of other text, Scrapy's statistics among it. */
function isDistinctive(text: string): boolean {
  return text.length >= 8 || (text.length >= 5 && /\p{L}/u.test(text) && /\d/.test(text));
}

/** As it is, and as it stands in a URL, in JSON and in Python's printing of a string. */
function spellingsOf(secret: string): string[] {
  const inUrl = encodeURIComponent(secret.toWellFormed());
  const inPython = secret.replaceAll('\\', '\\\\');
  const printed = [JSON.stringify(secret).slice(1, -1), inPython, inPython.replaceAll("'", "\\'")];
  return [secret, inUrl, inUrl.replaceAll('%20', '+'), ...printed];
}

/** Masks these secrets in whole lines of output, and keeps every other byte. Null if none can be masked. */
export function secretMask(secrets: readonly string[]): ((lines: Buffer) => Buffer) | null {
  const texts = secrets
    .flatMap((secret) => secret.split(/[\r\n]+/))
    .filter(isDistinctive)
    .flatMap(spellingsOf);
  if (texts.length === 0) return null;
  const longestFirst = [...new Set(texts)].sort((one, other) => other.length - one.length);
  const pattern = new RegExp(
    longestFirst.map((text) => literalPattern(Buffer.from(text).toString('latin1'))).join('|'),
    'g',
  );
  return (lines) => Buffer.from(lines.toString('latin1').replace(pattern, MASK), 'latin1');
}
