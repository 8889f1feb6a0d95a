// What a caller of the API may not do to a spider, whatever its key: these are the operator's to decide.
import { hostsWrittenIn, isSpelledPrivate } from '../../../crawl/fetch/address-guard.js';
import type { Definition } from '../../../model/definition.js';
import type { ProjectConfig } from '../../../model/project.js';
import { type FieldPath, isObject, type Problem } from '../../../spiders/problem.js';
import { withProjectDefaults } from '../../../spiders/project-defaults.js';
import { canStart, NO_START } from '../../../spiders/unsupported.js';
import { changesOfAddition, lostStart, operatorsChanges } from './operator-keys.js';
import { straySecrets } from './stray-secrets.js';

export interface GuardedSpider {
  /** The spider's own, before the project's defaults. */
  readonly definition: Definition;
  readonly defaults: ProjectConfig;
  /** Its project has spiders of Scrapy's or ScrapAI's. */
  readonly isListed?: boolean;
  /** It adds to one of those. */
  readonly isAddition?: boolean;
  /** Of a faulty file, those too that `definition` had to leave out. */
  readonly secrets?: readonly string[];
}

export interface Refusal extends Problem {
  readonly code: 'invalid_config' | 'forbidden_change' | 'private_address';
}

const NEEDS_FLAG = 'the server would have to be started with --allow-private';
const FIXED_SITE = /^https?:\/\/[^/\\?#{}\s]+(?:[/?#]|$)/i;
const MOST_HOSTS_NAMED = 20;

export function refusing(code: Refusal['code'], problems: readonly Problem[]): Refusal[] {
  return problems.map((problem) => ({ ...problem, code }));
}

/** A public name that resolves to a private address is left to the crawler, which checks as it connects. */
export function refusedHosts(
  { definition: own, defaults }: GuardedSpider,
  hosts: readonly string[],
): { host: string; message: string }[] {
  const definition = withProjectDefaults(own, defaults);
  const named = new Set(hostsWrittenIn(definition));
  return [...new Set(hosts)].flatMap((host) => {
    if (named.has(host)) return [];
    if (isSpelledPrivate(host)) return { host, message: `${host} is a private address; ${NEEDS_FLAG}` };
    // Such a crawler does not look where a name leads.
    if (!definition.settings?.ALLOW_PRIVATE_ADDRESSES) return [];
    const why = `${host} is new to a spider that has ALLOW_PRIVATE_ADDRESSES, and might lead to a private address`;
    return { host, message: `${why}; ${NEEDS_FLAG}` };
  });
}

function placeOf(text: string, value: unknown): FieldPath | undefined {
  if (typeof value === 'string') return value.toLowerCase().includes(text) ? [] : undefined;
  for (const [step, item] of Array.isArray(value) ? value.entries() : isObject(value) ? Object.entries(value) : []) {
    const rest = placeOf(text, item);
    if (rest) return [step, ...rest];
  }
  return undefined;
}

/** Hosts that come out of variables could be neither listed nor checked. */
function openTemplates(before: Definition, after: Definition): Problem[] {
  const known = new Set(before.settings?.GENERATED_URLS?.map((template) => JSON.stringify(template)));
  const message = 'has a variable before its path; over the API, spell out the scheme, host and port';
  return (after.settings?.GENERATED_URLS ?? []).flatMap((template, index) =>
    // Each is known once, so that copies of it cannot multiply the work.
    known.delete(JSON.stringify(template)) || FIXED_SITE.test(template.template)
      ? []
      : { path: ['settings', 'GENERATED_URLS', index, 'template'], message },
  );
}

function privateRoutes(spider: GuardedSpider, before: Definition, after: Definition): Problem[] {
  const [old, now] = [before.settings ?? {}, after.settings ?? {}];
  const problems: Problem[] = [];
  if (now.ALLOW_PRIVATE_ADDRESSES && !old.ALLOW_PRIVATE_ADDRESSES)
    problems.push({ path: ['settings', 'ALLOW_PRIVATE_ADDRESSES'], message: `cannot be turned on; ${NEEDS_FLAG}` });
  if (now.PROXY_TYPE !== old.PROXY_TYPE)
    problems.push({ path: ['settings', 'PROXY_TYPE'], message: `may lead into a private network; ${NEEDS_FLAG}` });
  const { start_urls, extraUrls, allowed_domains, settings } = after;
  for (const { host, message } of refusedHosts(spider, hostsWrittenIn(after)).slice(0, MOST_HOSTS_NAMED))
    problems.push({ path: placeOf(host, { start_urls, extraUrls, allowed_domains, settings }) ?? [], message });
  return problems;
}

/** The changes to keys that are the operator's. `changed` need not be valid. */
export function refusedKeys({ definition, isAddition }: GuardedSpider, changed: Definition): Refusal[] {
  const ofAddition = isAddition ? changesOfAddition(definition, changed) : [];
  return refusing('forbidden_change', [...operatorsChanges(definition, changed), ...ofAddition]);
}

/** Why the spider may not go from its definition to `changed`, which is valid. Empty if it may. */
export function refusalsOf(spider: GuardedSpider, changed: Definition, allowPrivate: boolean): Refusal[] {
  const { definition, defaults } = spider;
  const [before, after] = [withProjectDefaults(definition, defaults), withProjectDefaults(changed, defaults)];
  const templates = refusing('forbidden_change', openTemplates(before, after));
  // The other checks list the templates' hosts.
  if (templates.length > 0) return [...refusedKeys(spider, changed), ...templates];
  const cannotStart = canStart(definition, defaults) && !canStart(changed, defaults);
  const becomesAddition = !cannotStart && spider.isListed && !spider.isAddition;
  return [
    ...refusedKeys(spider, changed),
    ...refusing('private_address', allowPrivate ? [] : privateRoutes(spider, before, after)),
    ...refusing('forbidden_change', straySecrets(before, after, defaults.settings, spider.secrets)),
    ...refusing('invalid_config', cannotStart ? [NO_START] : []),
    ...refusing('forbidden_change', becomesAddition ? lostStart(changed) : []),
  ];
}
