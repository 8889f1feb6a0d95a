import type { Definition } from '../model/definition.js';
import { type ProjectConfig, SCRAPY_COMMAND, type SpiderLimits, type SpiderSummary } from '../model/project.js';
import { parseDuration } from '../text/duration.js';
import { parseMemoryLimit } from '../text/size.js';
import { portOf } from '../text/web-url.js';
import { isObject, wordProblems } from './problem.js';
import { asBoolean, asList } from './spellings.js';
import { hasStart, NO_START, unsupportedFeatures } from './unsupported.js';

/**
 * What is stored beside a definition, so that a run starts without reading it. It holds only what the spider itself
 * says, because project.json may change while the spider's file does not.
 */
export interface SpiderFacts {
  readonly active?: boolean;
  readonly cloudflareEnabled?: boolean;
  readonly browserEnabled?: boolean;
  readonly incremental?: boolean;
  readonly priority?: number;
  readonly after?: readonly string[];
  readonly tags?: readonly string[];
  readonly hosts?: readonly string[];
  readonly command?: string;
  readonly timeoutSeconds?: number;
  readonly limits?: SpiderLimits;
  /** It has `args` or `env`, so a run must read its definition. */
  readonly hasInputs?: boolean;
  /** Of an invalid definition: it has start URLs or a command. */
  readonly standsAlone?: boolean;
  /** Its file has gone. */
  readonly retired?: boolean;
  /** `scrapy list` names it. This one is never stored. */
  readonly scrapy?: boolean;
  readonly schedule?: Definition['schedule'];
  readonly invalid?: string;
  readonly unsupported?: string;
  readonly warnings?: readonly string[];
}

const NONE: readonly string[] = [];

function hostsOf({ start_urls = [], settings }: Definition): string[] {
  const templates = (settings?.GENERATED_URLS ?? []).map(({ template }) => template);
  const listings = (settings?.PAGINATED_LISTINGS ?? []).map(({ url }) => url);
  const hosts = [...start_urls, ...templates, ...listings]
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url))
    .filter(({ hostname }) => !hostname.includes('{'))
    .map((url) => `${url.hostname}:${portOf(url)}`);
  return [...new Set(hosts)];
}

function limitsOf({ retries, stallTimeout, maxMemory }: Definition): SpiderLimits | undefined {
  if ((retries ?? stallTimeout ?? maxMemory) === undefined) return undefined;
  return {
    retries,
    stallTimeout: stallTimeout === undefined ? undefined : parseDuration(stallTimeout, 'stallTimeout'),
    maxMemory: maxMemory === undefined ? undefined : parseMemoryLimit(maxMemory, 'maxMemory'),
  };
}

/** It has neither start URLs nor a command. A file that cannot be read at all is taken for one too. */
export function isAddition({ invalid, standsAlone, command, unsupported }: SpiderFacts): boolean {
  if (invalid !== undefined) return !standsAlone;
  return command === undefined && (unsupported?.endsWith(NO_START.message) ?? false);
}

/** `source` says in messages where the definition is. */
export function factsOf(definition: Definition, source: string): SpiderFacts {
  const lacks = hasStart(definition) ? unsupportedFeatures(definition) : [NO_START];
  return {
    ...salvagedFacts(definition),
    priority: definition.priority,
    after: definition.after && [...new Set(definition.after)],
    hosts: hostsOf(definition),
    command: definition.command,
    timeoutSeconds: definition.timeout === undefined ? undefined : parseDuration(definition.timeout, 'timeout'),
    limits: limitsOf(definition),
    hasInputs: (definition.args ?? definition.env) && true,
    schedule: definition.schedule,
    unsupported: lacks.length > 0 ? wordProblems(source, lacks) : undefined,
  };
}

function flagIn(value: unknown): boolean | undefined {
  const flag = asBoolean(value);
  return typeof flag === 'boolean' ? flag : undefined;
}

/** What can be read even from a faulty definition, so that it is still disabled, filtered and counted as it asks. */
export function salvagedFacts(input: unknown): SpiderFacts {
  const { active, tags, settings, start_urls, command, preset } = isObject(input) ? input : {};
  const { CLOUDFLARE_ENABLED, BROWSER_ENABLED, DELTAFETCH_ENABLED, PAGINATED_LISTINGS } = isObject(settings)
    ? settings
    : {};
  const tagList = asList(tags);
  return {
    active: flagIn(active),
    standsAlone: start_urls || command ? true : undefined,
    cloudflareEnabled: flagIn(CLOUDFLARE_ENABLED),
    browserEnabled: (Array.isArray(PAGINATED_LISTINGS) && PAGINATED_LISTINGS.length > 0) || flagIn(BROWSER_ENABLED),
    incremental: flagIn(DELTAFETCH_ENABLED) ?? (preset ? true : undefined),
    tags: Array.isArray(tagList) ? tagList.filter((tag) => typeof tag === 'string') : undefined,
  };
}

export function summaryOf(name: string, facts: SpiderFacts, project: ProjectConfig): SpiderSummary {
  const { CLOUDFLARE_ENABLED = false, BROWSER_ENABLED = false, DELTAFETCH_ENABLED = false } = project.settings ?? {};
  const scrapy = facts.scrapy && project.command === undefined ? true : undefined;
  return {
    name,
    active: facts.active ?? true,
    cloudflare: (facts.cloudflareEnabled ?? CLOUDFLARE_ENABLED) || (facts.browserEnabled ?? BROWSER_ENABLED),
    incremental: facts.incremental ?? DELTAFETCH_ENABLED,
    priority: facts.priority ?? 0,
    after: facts.after ?? NONE,
    tags: facts.tags ?? NONE,
    hosts: facts.hosts ?? NONE,
    command: facts.command ?? project.command ?? (scrapy ? SCRAPY_COMMAND : null),
    scrapy,
    limits: facts.limits,
    timeoutSeconds: facts.timeoutSeconds ?? null,
    schedule: facts.schedule ?? project.schedule ?? null,
    invalid: facts.invalid ?? null,
    unsupported: facts.unsupported ?? null,
  };
}
