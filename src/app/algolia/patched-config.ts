// A crawler's `config`: the spider's own definition, masked, with its start URLs under Algolia's name too.
import { isDeepStrictEqual } from 'node:util';
import type { Definition } from '../../model/definition.js';
import type { Change } from '../../spiders/assignments.js';
import { checkDefinition } from '../../spiders/check-definition.js';
import { unsafeShape } from '../../spiders/json-limits.js';
import { isObject, type Problem } from '../../spiders/problem.js';
import { type Refusal, refusalsOf, refusing } from '../definitions/guard/change-guard.js';
import { unmasked } from '../definitions/guard/masks.js';
import { operatorsChanges } from '../definitions/guard/operator-keys.js';
import { configError, refusal } from './crawler-error.js';
import type { DefinedCrawler } from './find-crawler.js';
import { foreignKeysIn } from './foreign-keys.js';
import { maskedDefinition } from './masked-config.js';

export type CrawlerConfig = Definition & { readonly startUrls: readonly string[] };
export type ConfigPatch = Readonly<Record<string, unknown>>;

export interface PatchedConfig {
  readonly definition: Definition;
  /** Only the keys that differ, so that the rest of the file stays as it was written. */
  readonly changes: readonly Change[];
}

/** The operator's choices, which a caller who replaces `settings` need not know of. */
const KEPT_SETTINGS = ['CHROMIUM_PATH', 'PROXY_TYPE', 'SESSION', 'VERIFY_TLS'] as const;

export function configOf(definition: Definition): CrawlerConfig {
  const masked = maskedDefinition(definition);
  return { ...masked, startUrls: masked.start_urls ?? [] };
}

/** A config that was read has both names, and the one that has been edited counts. */
function underOwnNames({ startUrls, ...patch }: ConfigPatch, shown: Definition): ConfigPatch {
  const isEdited = (urls: unknown): boolean => urls !== undefined && !isDeepStrictEqual(urls, shown.start_urls ?? []);
  if (!isEdited(startUrls)) return patch;
  if (isEdited(patch.start_urls) && !isDeepStrictEqual(patch.start_urls, startUrls)) {
    throw refusal('invalid_config', ['startUrls'], 'differs from start_urls, which is the same key; send one of them');
  }
  return { ...patch, start_urls: startUrls };
}

function withKeptSettings(patch: ConfigPatch, { settings: old = {} }: Definition): ConfigPatch {
  const sent = patch.settings === null ? {} : patch.settings;
  if (!isObject(sent)) return patch;
  const kept = KEPT_SETTINGS.filter((name) => old[name] !== undefined && !(name in sent));
  if (kept.length === 0) return patch;
  return { ...patch, settings: { ...sent, ...Object.fromEntries(kept.map((name) => [name, old[name]])) } };
}

function refuseFirst([first]: readonly Refusal[]): void {
  if (!first) return;
  const isStart = first.code === 'forbidden_change' && first.path.join() === 'start_urls';
  throw refusal(first.code, isStart ? ['startUrls'] : first.path, first.message);
}

/** Replaces top-level keys, and removes those that are null. Throws for a result that is faulty or not allowed. */
export function patchedConfig(crawler: DefinedCrawler, sent: ConfigPatch, allowPrivate: boolean): PatchedConfig {
  const unsafe = unsafeShape(sent);
  const foreign = unsafe ? [unsafe] : foreignKeysIn(sent);
  if (foreign.length > 0) throw configError('invalid_config', foreign);

  const { definition: own, spider } = crawler;
  const shown = maskedDefinition(own);
  const refuseMask = (problem: Problem): void => refuseFirst(refusing('invalid_config', [problem]));
  const patch = withKeptSettings(unmasked(underOwnNames(sent, shown), shown, own, refuseMask) as ConfigPatch, own);
  // Before validation too, so that a key such as `hooks` is refused as forbidden, whatever it holds.
  refuseFirst(refusing('forbidden_change', operatorsChanges(own, { ...own, ...patch, name: own.name })));
  const { definition, problems } = checkDefinition({ ...own, ...patch }, 'config', spider);
  if (!definition) throw configError('invalid_config', problems);
  refuseFirst(refusalsOf(crawler, definition, allowPrivate));

  const changes = (Object.keys(patch) as (keyof Definition)[])
    .filter((key) => !isDeepStrictEqual(definition[key], own[key]))
    .map((key) => ({ path: [key], value: definition[key] }));
  return { definition, changes };
}
