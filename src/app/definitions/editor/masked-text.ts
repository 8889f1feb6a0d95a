// A definition's text goes out with its secrets masked, whether or not it parses, and comes back with the masks in it.
import * as z from 'zod';
import { mayBeSecret } from '../../../crawl/fetch/request-headers.js';
import { secretsOf } from '../../../crawl/fetch/secret-texts.js';
import { syntaxFaults } from '../../../spiders/json-file.js';
import {
  type LooseJson,
  quotesOf,
  readLoosely,
  respelled,
  type Token,
  treeOf,
  valueOfToken,
} from '../../../spiders/loose-json.js';
import { maskSecrets, maskSecretsAt, secretMapOf, secretsIn } from '../../../spiders/mask-secrets.js';
import { type Problem, valueAt, withoutValue } from '../../../spiders/problem.js';
import { definitionSchema } from '../../../spiders/schema/definition.js';
import { isNoteKey } from '../../../spiders/spellings.js';
import { literalPattern } from '../../../text/literal-pattern.js';
import { MASK } from '../../../text/printable.js';
import { SHORTEST_SECRET } from '../../../text/secret-parts.js';
import { MOVED_MASK, unmasked } from '../guard/masks.js';

export interface MaskedText extends LooseJson {
  readonly real: string;
  readonly shown: string;
  readonly parses: boolean;
  /** The text of each token, as it is shown. */
  readonly texts: readonly string[];
  /** What is hidden for being a secret, and not merely out of doubt. */
  readonly secrets: readonly string[];
}

/** As in "the password is …". */
const TOLD_SECRET =
  /((?:passw|secret|token|key|cookie|authorization|credential|login)\w{0,20}["']? {0,9}(?::|=|\bis\b) {0,9})\S.*/gi;
const LIKE_A_HEADER = /^[a-z]+(?:-\w+)+$/i;
const AMBIGUOUS = -1;

let schemaKeys: ReadonlySet<string> | undefined;

function isKnownKey(key: string): boolean {
  if (!schemaKeys) {
    const keys = new Set<string>();
    JSON.stringify(z.toJSONSchema(definitionSchema, { unrepresentable: 'any' }), (name, value) => {
      if (name === 'properties') for (const each of Object.keys(value)) keys.add(each);
      return value;
    });
    schemaKeys = keys;
  }
  return schemaKeys.has(key);
}

function keyOf({ path }: Token): string {
  return path.findLast((step) => typeof step === 'string') ?? '';
}

/** A header's name counts even where a misplaced bracket has taken it out of the headers. */
function isSecretHeader(token: Token): boolean {
  const { path } = token;
  const isLoose = LIKE_A_HEADER.test(keyOf(token)) && (path.length === 1 || path.at(-2) === 'settings');
  return (isLoose || secretMapOf(path) === 'headers') && mayBeSecret(keyOf(token));
}

function secretsOfToken(token: Token): string[] {
  if (token.kind !== 'value') return [];
  const { path, text } = token;
  const settings = { DEFAULT_REQUEST_HEADERS: { [keyOf(token)]: text } };
  const asHeader = isSecretHeader(token) ? secretsOf({ name: '', settings }) : [];
  // That leaves out short ones, which cannot be masked elsewhere but must not be sent elsewhere either.
  const short = isSecretHeader(token) && text.length < SHORTEST_SECRET ? [text] : [];
  return [...secretsIn(text, maskSecretsAt(path, text)), ...asHeader, ...short];
}

function maskedProse(text: string): string {
  return maskSecrets(text).replace(TOLD_SECRET, `$1${MASK}`);
}

/** `isSplit` is for a line on which nothing may be what it seems, and `isDoubted` for a key that may be in the wrong place. */
function maskedToken(token: Token, isSplit: boolean, isDoubted: boolean): string {
  const { kind, path, text, raw } = token;
  if (kind === 'opening' || /^(?:true|false|null|"")$/i.test(raw)) return text;
  if (kind === 'key' && isSplit && !isKnownKey(text) && !/^[\w-]+$/.test(text)) return MASK;
  if (kind === 'key') return secretMapOf(path.slice(0, -1)) ? withoutValue(text) : maskSecrets(text);
  if (kind === 'comment') {
    // It may be a setting that was commented out.
    if (!isSplit && !secretMapOf(path) && !/["'] *:|\w-\w+ *:/.test(text)) return maskedProse(text);
    return raw.startsWith('/*') ? `/* ${MASK} */` : `${raw.startsWith('#') ? '#' : '//'} ${MASK}`;
  }
  if (kind === 'stray') return !secretMapOf(path) && isKnownKey(text.replace(/[:\s]{1,9}$/, '')) ? text : MASK;
  if (isSplit || isDoubted || isSecretHeader(token) || secretMapOf(path) === 'env') return MASK;
  const shown = maskSecretsAt(path, text);
  return isNoteKey(keyOf(token)) || keyOf(token) === 'description' ? maskedProse(shown) : shown;
}

function spelled(token: Token, text: string): string {
  if (text === token.text) return token.raw;
  if (token.kind === 'comment') return text;
  const [opening, closing] = token.isJson ? ['"', '"'] : quotesOf(token.raw);
  return opening + JSON.stringify(text).slice(1, -1) + closing;
}

/** The lines on which a quote may have split a secret in two. */
function splitLines(real: string, tokens: readonly Token[]): Set<number> {
  const lines = real.split('\n');
  const odd = new Set(tokens.filter(({ isJson, kind }) => !isJson && kind !== 'comment').map(({ line }) => line));
  return new Set(
    [...odd].filter((number) => {
      const line = (lines[number - 1] ?? '').replaceAll('"', '');
      return maskedProse(line) !== line;
    }),
  );
}

/** `others` are the project's secrets. Where the brackets cannot be trusted, only the values of known keys are shown. */
export function maskedText(real: string, others: readonly string[] = []): MaskedText {
  const { tokens, isSound } = readLoosely(real);
  const parses = syntaxFaults(real, 1).length === 0;
  const split = splitLines(real, tokens);
  const isDoubted = (token: Token): boolean =>
    !parses && !isSound && !isKnownKey(keyOf(token)) && !isNoteKey(keyOf(token));
  const secrets = [...new Set(tokens.flatMap(secretsOfToken))];
  const long = [...secrets, ...others]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const repeated = long.length > 0 && new RegExp(long.map(literalPattern).join('|'), 'g');
  const texts = tokens.map((token) => {
    const text = maskedToken(token, split.has(token.line), isDoubted(token));
    // A header such as X-Team may well repeat the spider's name, which is no secret.
    const isName = token.path.join() === 'name';
    return repeated && token.kind !== 'key' && !isName ? text.replace(repeated, MASK) : text;
  });
  const shown = respelled(real, tokens, (token, index) => spelled(token, texts[index] ?? ''));
  return { real, shown, parses, tokens, isSound, texts, secrets };
}

/** The text with each secret back where its mask has stayed in place. Any other mask is a problem. */
export function unmaskedText(sent: string, file: MaskedText): { text: string; problems: Problem[] } {
  const { tokens } = readLoosely(sent);
  const isHidden = (index: number): boolean => file.texts[index] !== file.tokens[index]?.text;
  const shown = treeOf(file.tokens, (token, index) => (isHidden(index) ? file.texts[index] : valueOfToken(token)));
  // Of a key that is given twice, one mask cannot say which value was meant.
  const places = treeOf(file.tokens, (token, index, earlier) => {
    const isRival = typeof earlier === 'number' && file.tokens[earlier]?.text !== token.text;
    return isRival ? AMBIGUOUS : index;
  });
  const refused = new Set<string>();
  const found = unmasked(treeOf(tokens), shown, places, ({ path }) => refused.add(JSON.stringify(path)));
  const hiddenKeys = new Set(file.tokens.filter((_, index) => isHidden(index)).map(keyOf));
  const problems: Problem[] = [];
  const text = respelled(sent, tokens, (token) => {
    const { kind, path, raw } = token;
    if (kind === 'opening' || kind === 'comment' || kind === 'stray' || !token.text.includes(MASK)) return raw;
    const place = kind === 'value' ? valueAt(found, path) : undefined;
    const original = typeof place === 'number' && file.texts[place] === token.text ? file.tokens[place] : undefined;
    if (original) return original.isJson ? original.raw : JSON.stringify(original.text);
    const isMask = kind === 'key' ? !file.real.includes(raw) : hiddenKeys.has(keyOf(token));
    if (isMask || refused.has(JSON.stringify(path))) problems.push({ path, message: MOVED_MASK });
    return raw;
  });
  return { text, problems };
}

/** The places where a secret that was kept would no longer be masked, as in a note that repeats a removed header. */
export function baredSecrets(sent: string, saved: MaskedText, file: MaskedText): Problem[] {
  const kept = file.secrets.filter((secret) => secret.length >= SHORTEST_SECRET);
  const { tokens } = readLoosely(sent);
  const message = 'repeats a secret that would no longer be masked; remove it, or send the whole value';
  return saved.tokens.flatMap(({ path, text }, index) =>
    text !== tokens[index]?.text && kept.some((secret) => saved.texts[index]?.includes(secret))
      ? { path, message }
      : [],
  );
}
