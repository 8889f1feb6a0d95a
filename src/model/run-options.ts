// Every option of a run. The flags and their help, `run` in project.json, the library's keys, the API's keys and the
// arguments of a detached run are all made from this table.
import { CLUSTER_VARIABLE } from './cluster.js';

/** What a user may give for each kind of option. */
interface ValueOfKind {
  switch: boolean;
  /** Its flag may be repeated. */
  list: readonly string[];
  text: string;
  command: string;
  database: string;
  jobLog: string;
  signals: string;
  /** A PostgreSQL URL; true is the one in the environment, and false is this machine. */
  cluster: string | boolean;
  count: string | number;
  duration: string | number;
  /** A time of day, an ISO moment, or a duration from now. */
  deadline: string;
  size: string | number;
  sizeOrZero: string | number;
  jobs: string | number;
  halt: string | number;
}

export type OptionKind = keyof ValueOfKind;
/** Where an option is a key as well as a flag. `record` is the run's own, from which a resumed run inherits it. */
export type OptionPlace = 'project' | 'library' | 'api' | 'record';

export interface RunOption {
  /** As commander writes it. */
  readonly flag: string;
  readonly kind: OptionKind;
  readonly in: readonly OptionPlace[];
  readonly help: string;
  /** The help of its `--no-` flag, if it has one. */
  readonly noHelp?: string;
  readonly choices?: readonly string[];
  /** As it would be typed. The help shows it. */
  readonly default?: string;
  /** The parsed value without the option, where no text stands for it. Otherwise that is false or null. */
  readonly unset?: unknown;
  /** The keys that it cannot go with, and the remedy if there is more to say than "leave one out". */
  readonly conflicts?: readonly string[];
  readonly remedy?: string;
  /** It begins a section of the help. */
  readonly heading?: string;
}

const SETTING = ['project', 'library', 'record'] as const;
const RECORDED = ['library', 'record'] as const;
const RESUMING = ['resume', 'resumeFailed', 'resumeWithin', 'run'] as const;

// biome-ignore format: a row keeps its facts on one line and its wording on the next
const TABLE = {
  argFile: { heading: 'Which spiders:', flag: '-a, --arg-file <file>', kind: 'list', in: [],
    help: 'names, one a line, with # comments; - is standard input' },
  from: { flag: '--from <url-or-file>', kind: 'database', in: RECORDED,
    help: 'read definitions from a ScrapAI database (SQLite or PostgreSQL)' },
  only: { flag: '--only <kind>', kind: 'text', in: RECORDED, choices: ['cloudflare', 'regular'],
    help: 'only spiders of one kind' },
  exclude: { flag: '--exclude <names...>', kind: 'list', in: RECORDED, help: 'leave these spiders out' },
  tag: { flag: '--tag <tag>', kind: 'list', in: RECORDED,
    help: 'only spiders with this tag; repeat it for any of several' },
  due: { flag: '--due', kind: 'switch', in: [...RECORDED, 'api'], conflicts: RESUMING,
    help: 'only spiders whose schedule is due; one hourly crontab line serves them all',
    remedy: 'it continues unfinished spiders by itself, so leave out the resume option' },

  exec: { heading: 'What runs them:', flag: '--exec <command>', kind: 'command', in: RECORDED, conflicts: ['builtin'],
    help: 'run this through sh; {}, {project}, {output} and {args} are replaced' },
  scrapy: { flag: '--scrapy', kind: 'switch', in: RECORDED, conflicts: ['builtin', 'from'],
    help: 'the workspace is a Scrapy project: run the spiders of scrapy list',
    noHelp: 'leave them out, and forget that an earlier run had --scrapy' },
  arg: { flag: '--arg <name=value>', kind: 'list', in: RECORDED, conflicts: ['builtin', 'due'],
    help: "an argument for this run's spiders, which makes it a trial; repeat it for several",
    remedy: 'leave one out, or put the argument under "args" in the definition' },
  builtin: { flag: '--builtin', kind: 'switch', in: RECORDED, help: 'use our crawler, whatever command is configured' },
  limit: { flag: '--limit <items>', kind: 'count', in: ['library', 'api'], conflicts: RESUMING,
    help: 'a trial: stop each built-in crawl here, and publish nothing',
    remedy: 'a trial cannot resume a run, so leave one out' },
  fresh: { flag: '--fresh', kind: 'switch', in: [...RECORDED, 'api'], help: 'discard page checkpoints first' },

  jobs: { heading: 'How many at once:', flag: '-j, --jobs <n>', kind: 'jobs', in: SETTING, unset: { kind: 'formula' },
    help: 'N, 0 (all), N%, +N, -N, or auto (default: by cores and memory)' },
  cores: { flag: '--cores <n>', kind: 'count', in: SETTING, help: 'size as if the machine had this many cores' },
  memory: { flag: '--memory <size>', kind: 'size', in: SETTING,
    help: 'size as if this much memory were available, such as 8G' },
  perHost: { flag: '--per-host <n>', kind: 'count', in: SETTING, unset: 0,
    help: 'at most this many spiders of one host at a time' },
  delay: { flag: '--delay <duration>', kind: 'duration', in: SETTING, default: '0', help: 'between starts' },

  cluster: { heading: 'Where:', flag: '--cluster [url]', kind: 'cluster', in: RECORDED,
    help: `on the workers of this PostgreSQL database (default: ${CLUSTER_VARIABLE})`,
    noHelp: 'on this machine, whatever the environment or a resumed run says' },
  workerWait: { flag: '--worker-wait <duration>', kind: 'duration', in: RECORDED, default: '1m',
    help: 'give up after this long without a worker' },

  until: { heading: 'Limits and failures:', flag: '--until <time>', kind: 'deadline', in: [...SETTING, 'api'],
    help: 'end by 06:00, an ISO moment, or a duration from now; what is left goes first next time' },
  timeout: { flag: '--timeout <duration>', kind: 'duration', in: SETTING,
    default: '8h', help: 'per attempt; 0 is none' },
  stallTimeout: { flag: '--stall-timeout <duration>', kind: 'duration', in: SETTING, default: '30m',
    help: 'stop a job whose page count stands still' },
  maxMemory: { flag: '--max-memory <size>', kind: 'sizeOrZero', in: SETTING, unset: 0,
    help: 'stop a job whose processes pass this, such as 1G' },
  grace: { flag: '--grace <duration>', kind: 'duration', in: SETTING, default: '30s', conflicts: ['termseq'],
    help: 'from SIGTERM to SIGKILL' },
  termseq: { flag: '--termseq <sequence>', kind: 'signals', in: SETTING,
    help: 'other signals, as in INT,2000,TERM,1000' },
  keepDescendants: { flag: '--keep-descendants', kind: 'switch', in: SETTING,
    help: "spare descendants that left the job's process group", noHelp: 'end them even in a ScrapAI checkout' },
  retries: { flag: '--retries <n>', kind: 'count', in: SETTING, default: '1', help: 'attempts in all' },
  retryDelay: { flag: '--retry-delay <duration>', kind: 'duration', in: SETTING, default: '10s',
    help: 'before the first retry, then doubled' },
  halt: { flag: '--halt <rule>', kind: 'halt', in: SETTING, default: 'soon,fail=50%',
    help: 'never, or soon|now,fail|success|done=N[%]' },
  outageWait: { flag: '--outage-wait <duration>', kind: 'duration', in: SETTING, default: '1h',
    help: 'wait this long for our own network to come back; 0 never waits' },
  probe: { flag: '--probe <command>', kind: 'text', in: SETTING,
    help: 'exits 0 when the network is up (default: try one of the spiders again)' },

  resume: { heading: 'Resuming:', flag: '--resume', kind: 'switch', in: ['library'],
    help: 'run what an interrupted run did not finish' },
  resumeFailed: { flag: '--resume-failed', kind: 'switch', in: ['library'], help: 'the same, and what failed' },
  resumeWithin: { flag: '--resume-within <duration>', kind: 'duration', in: ['library'], conflicts: ['joblog'],
    help: 'resume, but start a new run if that one began longer ago',
    remedy: 'it goes by our own record of runs, so leave out the job log, or use a plain resume' },
  run: { flag: '--run <id>', kind: 'text', in: ['library'], conflicts: ['joblog', 'resumeWithin'],
    help: 'resume this run rather than the latest' },
  joblog: { flag: '--joblog <file>', kind: 'jobLog', in: RECORDED,
    help: 'write the job log here too, and resume from it; +FILE appends' },

  dryRun: { heading: 'Output:', flag: '--dry-run', kind: 'switch', in: [], help: 'show the plan, and start nothing' },
  json: { flag: '--json', kind: 'switch', in: [], help: 'print one JSON document on standard output' },
  yes: { flag: '-y, --yes', kind: 'switch', in: [], help: 'do not ask before starting' },
  quiet: { flag: '-q, --quiet', kind: 'switch', in: [], help: 'print nothing unless something fails or is degraded' },
  tagstring: { flag: '--tagstring <text>', kind: 'text', in: ['record'],
    help: 'put this before each line (default: [{}])' },
  progress: { flag: '--progress', kind: 'switch', in: [],
    help: 'show progress even without a terminal', noHelp: 'show no bars' },
  eta: { flag: '--eta', kind: 'switch', in: [], help: 'the same as --progress' },
  bar: { flag: '--bar', kind: 'switch', in: [], help: 'the same as --progress' },
  lineBuffer: { flag: '--line-buffer', kind: 'switch', in: [], help: 'print whole lines as they come, as always' },
} as const satisfies Record<string, RunOption>;

export type OptionTable = typeof TABLE;
export type OptionKey = keyof OptionTable;
export type KeyIn<Place> = {
  [Key in OptionKey]: Place extends OptionTable[Key]['in'][number] ? Key : never;
}[OptionKey];

type ValueOf<Row extends RunOption> = Row extends { choices: readonly (infer Choice)[] }
  ? Choice
  : ValueOfKind[Row['kind']];
/** Options as a user gives them, not yet parsed. */
export type GivenOptions = { -readonly [Key in OptionKey]?: ValueOf<OptionTable[Key]> };
export type OptionsIn<Place extends OptionPlace> = Pick<GivenOptions, KeyIn<Place>>;

/** Its type makes the compiler refuse a conflict with a key that does not exist. */
export const RUN_OPTIONS: Record<OptionKey, RunOption & { readonly conflicts?: readonly OptionKey[] }> = TABLE;
export const OPTION_KEYS = Object.keys(TABLE) as OptionKey[];

export function keysIn<Place extends OptionPlace>(place: Place): KeyIn<Place>[] {
  return OPTION_KEYS.filter((key) => RUN_OPTIONS[key].in.includes(place)) as KeyIn<Place>[];
}

export function flagOf(key: OptionKey): string {
  return RUN_OPTIONS[key].flag.replace(/^-\w, | .*/g, '');
}

export function helpOf({ help, default: typed }: RunOption): string {
  return typed === undefined ? help : `${help} (default: ${typed})`;
}
