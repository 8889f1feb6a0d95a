import type { Command } from 'commander';
import type { LiveWorker, WorkerRequest } from '../../app/run/execute/start-worker.js';
import { openWorkspace } from '../../app/workspace/open-workspace.js';
import { UserError } from '../../errors/user-error.js';
import { DEFAULT_SETTINGS, parseSettings } from '../../fleet/policy/run-settings.js';
import { keepHeapSmall } from '../../machine/small-heap.js';
import { CLUSTER_VARIABLE, parseClusterAddress, requireClusterUrl, type WorkerFacts } from '../../model/cluster.js';
import type { JobResult } from '../../model/jobs.js';
import { formatDuration, parseDuration } from '../../text/duration.js';
import { causeOf, counted } from '../../text/wording.js';
import { subcommand } from '../command-context.js';
import type { RunDisplay } from '../run-display.js';
import { onStopSignals } from '../run-signals.js';

const SHORTEST_LOCK_SECONDS = 2;

interface WorkerFlags {
  home?: string;
  json?: boolean;
  cluster?: string;
  jobs?: string;
  cores?: string;
  memory?: string;
  name?: string;
  allowExec?: boolean;
  lockDuration: string;
}

function requestOf(flags: WorkerFlags): WorkerRequest {
  const { name, allowExec = false } = flags;
  const { jobs, cores, memory } = { ...DEFAULT_SETTINGS, ...parseSettings(flags) };
  // It goes into a column of the job log.
  if (name !== undefined && !/^[\p{L}\p{N}][\p{L}\p{N}._:@-]{0,99}$/u.test(name)) {
    throw new UserError('--name: use up to 100 letters, digits and . _ : @ -, and begin with a letter or a digit');
  }
  const lockSeconds = parseDuration(flags.lockDuration, '--lock-duration');
  if (lockSeconds < SHORTEST_LOCK_SECONDS) {
    throw new UserError(`--lock-duration: give at least ${SHORTEST_LOCK_SECONDS}s, or healthy jobs would restart`);
  }
  const address = parseClusterAddress(flags.cluster ?? requireClusterUrl(process.env));
  return { address, name, allowExec, lockSeconds, jobs, cores, memory };
}

function greeting({ name, slots, browserSlots, runsCommands }: WorkerFacts, label: string): string[] {
  return [
    `Worker ${name} has joined ${label}, with ${counted(slots, 'slot')}.`,
    ...(browserSlots > 0 ? [] : ['It takes no Cloudflare spiders, since Chromium was not found.']),
    ...(runsCommands ? [] : ['It runs no commands; --allow-exec would let it.']),
  ];
}

function endLine(name: string, result: JobResult | null): string {
  if (!result) return `${name} is no longer this worker's, so its result is dropped`;
  const what = result.outcome === 'ok' ? 'ran to its end' : `${result.outcome} (${causeOf(result)})`;
  return `${name} ${what} after ${formatDuration(result.seconds)}`;
}

function obeySignals(worker: LiveWorker, display: RunDisplay): void {
  onStopSignals(['SIGINT', 'SIGTERM', 'SIGHUP'], {
    first(signal): void {
      const jobs = worker.drain();
      const again = `${signal === 'SIGINT' ? 'Ctrl-C' : signal} again hands them to other workers`;
      display.say([jobs === 0 ? 'Leaving the cluster.' : `Draining: ${counted(jobs, 'job')} to finish. ${again}.`]);
    },
    again(): void {
      worker.handBack();
      display.say(['Handing the jobs back.']);
    },
  });
}

async function work(flags: WorkerFlags): Promise<void> {
  const workspace = await openWorkspace(flags.home);
  const request = requestOf(flags);
  keepHeapSmall();
  const { startWorker } = await import('../../app/run/execute/start-worker.js');
  const display = new (await import('../run-display.js')).RunDisplay(flags);
  // A worker outlives whatever reads its log.
  process.stdout.removeAllListeners('error').on('error', () => {});
  const say = (line: string): void => display.say([line]);
  const worker = await startWorker(workspace, request, { say, ended: (name, result) => say(endLine(name, result)) });
  obeySignals(worker, display);
  display.say(greeting(worker.facts, request.address.label));
  display.document(worker.facts);
  await worker.finished;
}

export function register(program: Command): void {
  subcommand(program, 'worker', "run the jobs of a cluster's runs on this machine, until SIGTERM drains it", [
    'crawlctl worker --cluster postgres://crawl@db.lan/crawl',
    'crawlctl worker -j auto --allow-exec',
  ])
    .option('--cluster <url>', `the cluster's PostgreSQL database (default: ${CLUSTER_VARIABLE})`)
    .option('-j, --jobs <n>', 'N, N%, +N, -N, or auto (default: by cores and memory)')
    .option('--cores <n>', 'size as if the machine had this many cores')
    .option('--memory <size>', 'size as if this much memory were available, such as 8G')
    .option('--allow-exec', 'also run commands, for anyone who can write to the database')
    .option('--name <name>', "in the job log's Host column (default: HOSTNAME:PID)")
    .option('--lock-duration <duration>', 'how long a silent worker keeps its jobs; the same on every worker', '30s')
    .action((_flags: WorkerFlags, command: Command) => work(command.optsWithGlobals()));
}
