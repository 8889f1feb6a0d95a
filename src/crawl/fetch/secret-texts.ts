import type { Definition } from '../../model/definition.js';
import { secretsIn } from '../../spiders/mask-secrets.js';
import { MASK } from '../../text/printable.js';
import { SHORTEST_SECRET } from '../../text/secret-parts.js';
import { variablesIn } from '../../text/variables.js';
import { ownSites } from './own-sites.js';
import { asSent, basicAuthorization, mayBeSecret } from './request-headers.js';

/** Headers pasted from a browser. To mask a Referer would mask every URL of its site. */
const ORDINARY_HEADER =
  /^(referer|origin|host|content-type|accept-encoding|connection|priority|x-requested-with|sec-.*)$/i;

/** Clients build paths from these, and a header such as X-Team may well repeat one. */
const NAMES = new Set(['project', 'spider']);

/** As they are written, and as a site receives them. */
export function secretsOf(definition: Definition): string[] {
  const headers = Object.entries(definition.settings?.DEFAULT_REQUEST_HEADERS ?? {})
    .filter(([name]) => mayBeSecret(name) && !ORDINARY_HEADER.test(name.trim()))
    .flatMap(([, value]) => [value.trim(), asSent(value)]);
  const logins = ownSites(definition).flatMap((site) => basicAuthorization(site)?.replace('Basic ', '') ?? []);
  const { args, env, settings } = definition;
  const variables = variablesIn(JSON.stringify([args, env, settings])).flatMap((name) => process.env[name] ?? []);
  const all = new Set([...secretsIn(definition), ...headers, ...logins, ...variables]);
  return [...all].filter((secret) => secret.length >= SHORTEST_SECRET);
}

/** Masks them in every string of a JSON value. One that holds none comes back as it is. */
export function withoutSecrets<Value>(value: Value, secrets: readonly string[]): Value {
  if (secrets.length === 0) return value;
  const json = JSON.stringify(value);
  const found = secrets
    .filter((secret) => json.includes(JSON.stringify(secret).slice(1, -1)))
    .sort((a, b) => b.length - a.length);
  if (found.length === 0) return value;
  return JSON.parse(json, (key, field: unknown) =>
    typeof field === 'string' && !NAMES.has(key)
      ? found.reduce((text, secret) => text.replaceAll(secret, MASK), field)
      : field,
  );
}
