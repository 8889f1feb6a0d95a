import type { Definition, SafetyChecks, Settings } from './definition.js';
import type { HooksConfig } from './hooks.js';
import type { OptionsIn } from './run-options.js';

export interface Budget {
  readonly regularMb: number;
  readonly cloudflareMb: number;
  readonly reserveMb: number;
  readonly cpuPercent: number;
  readonly minJobs: number;
  readonly maxJobs: number;
}

export const NOTIFY_FORMATS = ['json', 'slack', 'discord', 'teams', 'google-chat'] as const;
export type NotifyFormat = (typeof NOTIFY_FORMATS)[number];

export interface Notify {
  webhook?: string;
  format?: NotifyFormat;
  heartbeat?: string;
  command?: string;
  on?: 'change' | 'failure' | 'always';
}

/** A validated project.json. */
export interface ProjectConfig {
  command?: string;
  scrapy?: boolean;
  settings?: Settings;
  schedule?: Definition['schedule'];
  safetyChecks?: SafetyChecks;
  run?: OptionsIn<'project'>;
  hooks?: HooksConfig;
  deliver?: Definition['deliver'];
  notify?: Notify;
  budget?: Partial<Budget>;
}

/** What runs a Scrapy project's spider. Its `{args}` also gives the settings. */
export const SCRAPY_COMMAND = 'scrapy crawl {} -o {output} {args}';

/** A spider's own values for the options of these names, parsed. */
export interface SpiderLimits {
  readonly retries?: number | undefined;
  readonly stallTimeout?: number | undefined;
  readonly maxMemory?: number | undefined;
}

/** What the supervisor needs of a spider, with the project's defaults merged in. Thousands fit in memory. */
export interface SpiderSummary {
  readonly name: string;
  readonly active: boolean;
  readonly cloudflare: boolean;
  readonly incremental: boolean;
  readonly priority: number;
  /** The spiders that it waits for. */
  readonly after: readonly string[];
  readonly tags: readonly string[];
  /** Name and port of each host that it starts from. */
  readonly hosts: readonly string[];
  readonly command: string | null;
  /** It comes from `scrapy list`, and its command is ours. */
  readonly scrapy?: boolean | undefined;
  readonly timeoutSeconds: number | null;
  readonly limits?: SpiderLimits | undefined;
  readonly schedule: Definition['schedule'] | null;
  /** Why it cannot run at all: the file, the field and the remedy. */
  readonly invalid: string | null;
  /** Why our own crawler cannot run it. An external command still can. */
  readonly unsupported: string | null;
}

/** Why a spider cannot run as it is defined, or null. */
export function faultOfSpider({ invalid, command, unsupported }: SpiderSummary): string | null {
  return invalid ?? (command === null ? unsupported : null);
}

export function scheduleText(schedule: SpiderSummary['schedule'] = null): string | null {
  return schedule === null || typeof schedule === 'string'
    ? schedule
    : `${schedule.cron} ${schedule.timezone ?? ''}`.trim();
}
