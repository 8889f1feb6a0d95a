import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { RunRequest } from '../app/run/plan/run-request.js';
import { UserError } from '../errors/user-error.js';
import { flagOf, parseCount, parseSettings } from '../fleet/policy/run-settings.js';
import { CLUSTER_VARIABLE, parseClusterAddress } from '../model/cluster.js';
import type { RunOptions } from '../model/runs.js';
import { parseDuration } from '../text/duration.js';
import type { RunManner } from './run-fleet.js';

export interface RunFlags extends Omit<RunOptions, 'cluster'>, RunManner {
  /** True is the flag without a URL. */
  cluster?: string | boolean;
  home?: string;
  argFile?: string[];
  resume?: boolean;
  resumeFailed?: boolean;
  resumeWithin?: string;
  run?: string;
  limit?: string;
  eta?: boolean;
  bar?: boolean;
  lineBuffer?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addRunFlags(program: Command): Command {
  return program
    .optionsGroup('Which spiders:')
    .option('-a, --arg-file <file>', 'names, one a line, with # comments; - is standard input', collect)
    .option('--from <url-or-file>', 'read definitions from a ScrapAI database (SQLite or PostgreSQL)')
    .addOption(new Option('--only <kind>', 'only spiders of one kind').choices(['cloudflare', 'regular']))
    .option('--exclude <names...>', 'leave these spiders out')
    .option('--tag <tag>', 'only spiders with this tag; repeat it for any of several', collect)
    .option('--due', 'only spiders whose schedule is due; one hourly crontab line serves them all')
    .optionsGroup('What runs them:')
    .option('--exec <command>', 'run this through sh; {}, {project} and {output} are replaced')
    .addOption(new Option('--builtin', 'use our crawler, whatever command is configured').conflicts('exec'))
    .option('--limit <items>', 'a trial: stop each built-in crawl here, and publish nothing')
    .option('--fresh', 'discard page checkpoints first')
    .optionsGroup('How many at once:')
    .option('-j, --jobs <n>', 'N, 0 (all), N%, +N, -N, or auto (default: by cores and memory)')
    .option('--cores <n>', 'size as if the machine had this many cores')
    .option('--memory <size>', 'size as if this much memory were available, such as 8G')
    .option('--per-host <n>', 'at most this many spiders of one host at a time')
    .option('--delay <duration>', 'between starts (default: 0)')
    .optionsGroup('Where:')
    .option('--cluster [url]', `on the workers of this PostgreSQL database (default: ${CLUSTER_VARIABLE})`)
    .option('--no-cluster', 'on this machine, whatever the environment or a resumed run says')
    .option('--worker-wait <duration>', 'give up after this long without a worker (default: 1m)')
    .optionsGroup('Limits and failures:')
    .option('--timeout <duration>', 'per attempt; 0 is none (default: 8h)')
    .option('--stall-timeout <duration>', 'stop a job whose page count stands still (default: 30m)')
    .option('--max-memory <size>', 'stop a job whose processes pass this, such as 1G')
    .option('--grace <duration>', 'from SIGTERM to SIGKILL (default: 30s)')
    .addOption(new Option('--termseq <sequence>', 'other signals, as in INT,2000,TERM,1000').conflicts('grace'))
    .option('--keep-descendants', "spare descendants that left the job's process group")
    .option('--no-keep-descendants', 'end them even in a ScrapAI checkout')
    .option('--retries <n>', 'attempts in all (default: 1)')
    .option('--retry-delay <duration>', 'before the first retry, then doubled (default: 10s)')
    .option('--halt <rule>', 'never, or soon|now,fail|success|done=N[%] (default: soon,fail=50%)')
    .optionsGroup('Resuming:')
    .option('--resume', 'run what an interrupted run did not finish')
    .option('--resume-failed', 'the same, and what failed')
    .option('--resume-within <duration>', 'resume, but start a new run if that one began longer ago')
    .addOption(new Option('--run <id>', 'resume this run rather than the latest').conflicts(['joblog', 'resumeWithin']))
    .option('--joblog <file>', 'write the job log here too, and resume from it; +FILE appends')
    .optionsGroup('Output:')
    .option('--dry-run', 'show the plan, and start nothing')
    .option('--json', 'print one JSON document on standard output')
    .option('-y, --yes', 'do not ask before starting')
    .option('-q, --quiet', 'print nothing unless something fails')
    .option('--tagstring <text>', 'put this before each line (default: [{}])')
    .option('--progress', 'show progress even without a terminal')
    .option('--no-progress', 'show no bars')
    .option('--eta', 'the same as --progress')
    .option('--bar', 'the same as --progress')
    .option('--line-buffer', 'print whole lines as they come, as always');
}

/** Checks every value, so that a slip is reported before any file is read or made. */
export function interpretFlags(flags: RunFlags): { request: Omit<RunRequest, 'project'>; manner: RunManner } {
  const { home: _home, argFile: _argFile, lineBuffer: _lineBuffer, cluster, ...rest } = flags;
  const { resume, resumeFailed, resumeWithin, run, limit, dryRun, json, yes, quiet, progress, eta, bar, ...options } =
    rest;
  parseSettings(options, flagOf);
  if (typeof cluster === 'string') parseClusterAddress(cluster);
  if (options.workerWait !== undefined) parseDuration(options.workerWait, '--worker-wait');
  if (options.exec?.trim() === '') throw new UserError("--exec: the command is empty; write it like 'scrapy crawl {}'");
  if (/^\+?-?$/.test(options.joblog ?? 'none')) throw new UserError('--joblog: name a file, such as logs/news.joblog');
  if (options.joblog !== undefined)
    options.joblog = options.joblog.replace(/^(\+?)(.*)$/s, (_, plus, path) => plus + resolve(path));
  if (options.from !== undefined && !/[:=]/.test(options.from)) options.from = resolve(options.from);

  const resumes = resume || resumeFailed || resumeWithin !== undefined || run !== undefined;
  if (resumes && options.due)
    throw new UserError('--due continues unfinished spiders by itself; leave out the resume option');
  if (resumes && limit !== undefined) throw new UserError('a trial cannot resume a run; leave out --limit or --resume');
  if (resumeWithin !== undefined && options.joblog !== undefined) {
    throw new UserError('--resume-within goes by our own record of runs; leave out --joblog, or use --resume');
  }
  const withinSeconds = resumeWithin === undefined ? undefined : parseDuration(resumeWithin, '--resume-within');
  return {
    request: {
      options: cluster === undefined || cluster === true ? options : { ...options, cluster },
      resume: resumes ? { failed: resumeFailed ?? false, withinSeconds, run } : undefined,
      limit: limit === undefined ? undefined : parseCount(limit, '--limit'),
    },
    manner: { dryRun, json, yes, quiet, progress: eta || bar || progress },
  };
}
