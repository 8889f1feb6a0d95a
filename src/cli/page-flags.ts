import type { Command } from 'commander';
import type { Pace } from '../app/batches/list-job.js';
import { parseCount } from '../fleet/policy/run-settings.js';
import { parseDuration } from '../text/duration.js';
import { optional } from './option-values.js';

export interface PaceFlags {
  concurrent?: string;
  delay?: string;
  timeout?: string;
  fresh?: boolean;
  quiet?: boolean;
  json?: boolean;
}

/** What batch and recrawl share. */
export function withPaceFlags(command: Command): Command {
  return command
    .option('--concurrent <requests>', 'requests in flight (default: 10)')
    .option('--delay <duration>', 'between requests to one host; 0 is no limit (default: 3 requests a second)')
    .option('--timeout <duration>', 'for each request (default: 60s)')
    .option('--fresh', 'begin anew rather than continue an interrupted start')
    .option('-q, --quiet', 'print only what went wrong');
}

export function paceOf({ concurrent, delay, timeout }: PaceFlags): Pace {
  return {
    concurrent: optional(concurrent, '--concurrent', parseCount),
    delaySeconds: optional(delay, '--delay', parseDuration),
    timeoutSeconds: optional(timeout, '--timeout', parseDuration),
  };
}
