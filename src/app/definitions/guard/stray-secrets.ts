// A secret that the caller cannot read must not be sent to a host of the caller's choice.
import { hostsWrittenIn } from '../../../crawl/fetch/address-guard.js';
import { ownSites } from '../../../crawl/fetch/own-sites.js';
import { asSent, definitionHeaders, mayBeSecret } from '../../../crawl/fetch/request-headers.js';
import type { Definition, Settings } from '../../../model/definition.js';
import { isAjax } from '../../../spiders/field-kinds.js';
import { secretsIn } from '../../../spiders/mask-secrets.js';
import type { FieldPath, Problem } from '../../../spiders/problem.js';
import { walkFields } from '../../../spiders/walk-fields.js';

/** A part of a definition that makes requests of its own, with the secrets that are written in it. */
interface SecretRequest {
  readonly path: FieldPath;
  readonly secrets: readonly string[];
  readonly sites: readonly string[];
}

function secretHeaderValues(settings: Settings = {}): string[] {
  const headers = Object.entries(settings.DEFAULT_REQUEST_HEADERS ?? {});
  return headers.filter(([name]) => mayBeSecret(name)).map(([, value]) => value);
}

function strayHeaders(before: Definition, after: Definition, values: readonly string[]): Problem[] {
  const secrets = new Set(values.map(asSent));
  if (secrets.size === 0) return [];
  const [sentBefore, sentAfter] = [definitionHeaders(before), definitionHeaders(after)];
  for (const origin of new Set(ownSites(after).map((site) => site.origin))) {
    const had = new Set(Object.values(sentBefore(new URL(origin))));
    const headers = Object.entries(sentAfter(new URL(origin)));
    const [name] = headers.find(([, value]) => secrets.has(value) && !had.has(value)) ?? [];
    if (name === undefined) continue;
    const message = `${origin} would be sent the secret header ${name}; give settings a DEFAULT_REQUEST_HEADERS without it, or make this change on the server`;
    return [{ path: ['start_urls'], message }];
  }
  return [];
}

function* secretRequests(definition: Definition): Generator<SecretRequest> {
  for (const [index, template] of (definition.settings?.GENERATED_URLS ?? []).entries()) {
    const secrets = secretsIn(template);
    if (secrets.length === 0) continue;
    const sites = ownSites({ name: definition.name, settings: { GENERATED_URLS: [template] } });
    yield { path: ['settings', 'GENERATED_URLS', index], secrets, sites: sites.map(({ origin }) => origin) };
  }
  for (const { path, directive } of walkFields(definition)) {
    if (directive === 'auto' || !isAjax(directive)) continue;
    const { ajax_url: url = '', ajax_data } = directive;
    const secrets = secretsIn({ url, ajax_data });
    if (secrets.length === 0) continue;
    // A relative address is on the host of whichever page has the field.
    const origin = /^https?:\/\//i.test(url) && !/^[^/]*\/\/[^/]*\{/.test(url) && URL.parse(url)?.origin;
    yield { path, secrets, sites: origin ? [origin] : hostsWrittenIn(definition) };
  }
}

function strayForms(before: Definition, after: Definition, more: readonly string[]): Problem[] {
  const sitesOf = new Map(more.map((secret) => [secret, new Set<string>()]));
  for (const { secrets, sites } of secretRequests(before))
    for (const secret of secrets) sitesOf.set(secret, new Set([...(sitesOf.get(secret) ?? []), ...sites]));
  if (sitesOf.size === 0) return [];
  return [...secretRequests(after)].flatMap(({ path, secrets, sites }) => {
    const site = sites.find((one) => secrets.some((secret) => sitesOf.get(secret)?.has(one) === false));
    if (site === undefined) return [];
    return {
      path,
      message: `${site} would be sent a secret that it was not sent before; make this change on the server`,
    };
  });
}

/** The project's headers count even while the spider overrides them, since a later change could drop the override. */
export function straySecrets(
  before: Definition,
  after: Definition,
  defaults: Settings | undefined,
  more: readonly string[] = [],
): Problem[] {
  const headers = [...secretHeaderValues(before.settings), ...secretHeaderValues(defaults), ...more];
  return [...strayHeaders(before, after, headers), ...strayForms(before, after, more)];
}
