import { createHash } from 'node:crypto';
import type { Fields, HttpMessage } from '../../dataset/archive/warc-record.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import type { Definition } from '../../model/definition.js';
import { literalPattern } from '../../text/literal-pattern.js';
import { withoutMark } from '../../text/url-marks.js';
import { withoutLogin } from '../../text/web-url.js';
import type { FetchRequest } from '../fetch/fetcher.js';
import { secretsOf } from '../fetch/secret-texts.js';

const SECRET_HEADER = /auth|cookie|credential|passw|secret|session|token|csrf|xsrf|(?:^|[_-]|api)key(?:$|[_-])/;
const STAND_IN = /withheld-[\da-f]{4}-secret/g;

/** Four digits tell a definition's secrets apart, and are too few to confirm a guess. */
const standInFor = (secret: string): string =>
  `withheld-${createHash('sha256').update(secret).digest('hex').slice(0, 4)}-secret`;

function changed({ status, headers, body }: HttpMessage, change: (text: string) => string): HttpMessage {
  const fields: Fields = Object.fromEntries(
    Object.entries(headers).map(([name, text]) => [name, text && change(text)]),
  );
  return { status, headers: fields, body: Buffer.from(change(body.toString('latin1')), 'latin1') };
}

/** Keeps a definition's secrets out of its archive, and puts them back for a replay, so that its URLs are as before. */
export class WithheldSecrets {
  /** By stand-in, with a character for each byte. */
  readonly #secrets: Map<string, string>;
  readonly #pattern: RegExp | null;

  constructor(definition: Definition, ofLogin: readonly string[] = []) {
    const secrets = [...secretsOf(definition), ...ofLogin]
      .flatMap((secret) => [Buffer.from(secret).toString('latin1'), encodeURIComponent(secret.toWellFormed())])
      .sort((one, other) => other.length - one.length);
    this.#secrets = new Map(secrets.map((secret) => [standInFor(secret), secret]));
    this.#pattern = secrets.length > 0 ? new RegExp(secrets.map(literalPattern).join('|'), 'g') : null;
  }

  readonly hide = (text: string): string => (this.#pattern ? text.replace(this.#pattern, standInFor) : text);

  readonly restore = (text: string): string => text.replace(STAND_IN, (found) => this.#secrets.get(found) ?? found);

  hideIn(message: HttpMessage): HttpMessage {
    const headers = Object.fromEntries(Object.entries(message.headers).filter(([name]) => !SECRET_HEADER.test(name)));
    return this.#pattern ? changed({ ...message, headers }, this.hide) : { ...message, headers };
  }

  restoreIn(message: HttpMessage): HttpMessage {
    return this.#pattern ? changed(message, this.restore) : message;
  }

  /** What a request is archived under. It stays the same when a secret is replaced by a new one. */
  keyOf({ url, form, listing }: Pick<FetchRequest, 'url' | 'form' | 'listing'>): string {
    const plain = (text: string): string => this.hide(text).replace(STAND_IN, 'withheld');
    const key = canonicalUrl(plain(withoutLogin(withoutMark(url))));
    const more = form ?? (listing && JSON.stringify(listing));
    return more === undefined ? key : `${key} ${createHash('sha256').update(plain(more)).digest('base64url')}`;
  }
}
