import { MASK, withoutPasswords } from '../text/printable.js';
import { type FieldPath, isObject, valueAt } from './problem.js';

const SECRET_NAME =
  /authorization|cookie|credential|passw|secret|session|signature|token|(?:^|[_-]|api)(?:auth|key|pass)(?:$|[_-])/i;
/** These only name a saved login and its wall. */
const PUBLIC_SETTING = /^SESSION(?:_EXPIRED_SIGNAL)?$/;
/** `name=value` in a query or a command, and `--name value`. */
const NAMED_VALUE = /((?<![\w-])[\w-]{1,64}=|--[\w-]{1,64} +(?!-))("[^"]*"|'[^']*'|[^\s&#"']+)/g;

function maskText(text: string): string {
  return withoutPasswords(text)
    .replace(/\b(Bearer|Basic) [\w+/=.~-]{8,}/g, `$1 ${MASK}`)
    .replace(NAMED_VALUE, (whole, name: string) =>
      SECRET_NAME.test(name.replace(/[= ]+$/, '')) ? `${name}${MASK}` : whole,
    );
}

function masked(value: unknown, secret: boolean): unknown {
  if (typeof value === 'string') return secret ? MASK : maskText(value);
  if (Array.isArray(value)) return value.map((item) => masked(item, secret));
  if (!isObject(value)) return value;
  // A callback or field named `session` holds selectors; only a setting is secret all the way down.
  const hides = (key: string, item: unknown): boolean =>
    SECRET_NAME.test(key) && !PUBLIC_SETTING.test(key) && (typeof item === 'string' || key === key.toUpperCase());
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, masked(item, secret || hides(key, item))]),
  );
}

/** For people's eyes and screenshots: credentials in headers, settings, URLs and commands become ***. */
export function maskSecrets<Value>(value: Value): Value {
  return masked(value, false) as Value;
}

/** Below these, the user's keys name fields. */
const FIELD_MAP = /^(?:extract|callbacks|FIELDS|FIELD_EXTRACT|CUSTOM_SELECTORS)$/;

/** Whether it leads into headers or variables, of which any may be a key. Those under a misspelled key count too. */
export function secretMapOf(path: FieldPath): 'headers' | 'env' | undefined {
  const keys = path.map(String);
  if (keys.some((key) => /REQUEST_HEADERS$/i.test(key))) return 'headers';
  const fields = keys.findIndex((key) => FIELD_MAP.test(key));
  const outer = fields === -1 ? keys : keys.slice(0, fields);
  if (outer.some((key) => /head[er]{2}s?$/i.test(key))) return 'headers';
  return outer.some((key) => /^[\W_]*(?:old_)?env/i.test(key)) ? 'env' : undefined;
}

/** What `maskSecrets` makes of a text at this place of a definition. */
export function maskSecretsAt(path: FieldPath, text: string): string {
  const nested = path.reduceRight<unknown>((inner, step) => ({ [step]: inner }), text);
  return String(valueAt(maskSecrets(nested), path));
}

/** The same, but it also hides every header and variable. */
export function maskedAt(path: FieldPath, text: string): string {
  return secretMapOf(path) ? MASK : maskSecretsAt(path, text);
}

/** The very texts that `maskSecrets` hides, and each word of one, such as the token after `Bearer`. */
export function secretsIn(value: unknown, shown: unknown = maskSecrets(value)): string[] {
  if (typeof value === 'string' && typeof shown === 'string' && value !== shown) {
    const [first = '', ...kept] = shown.split(MASK);
    let start = first.length;
    return kept.flatMap((text) => {
      const end = text === '' ? value.length : value.indexOf(text, start);
      const secret = value.slice(start, end);
      start = end + text.length;
      return [...new Set([secret, ...secret.split(/[\s;"']+/)])].filter((word) => word !== '');
    });
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => secretsIn(item, (shown as Record<string, unknown>)[key]));
}
