import type { Command } from 'commander';
import { UserError } from '../../errors/user-error.js';
import { type CommandContext, inWorkspace, subcommand } from '../command-context.js';
import { asText, printWarnings } from '../print/lines.js';
import { untilStopped } from '../until-stopped.js';

interface ServeOptions {
  host: string;
  port: number;
  allowHost?: string[];
  allowPrivate?: boolean;
  scheduler: boolean;
}

function parsePort(typed: string): number {
  if (/^\d{1,5}$/.test(typed) && Number(typed) <= 65_535) return Number(typed);
  throw new UserError(`--port: ${JSON.stringify(typed)} is not a port; give a number up to 65535, or 0 for a free one`);
}

function parseHost(typed: string): string {
  // To Node, an empty host means every address.
  if (typed.trim() === '') throw new UserError('--host: give an address, such as 127.0.0.1 or 0.0.0.0');
  return typed.trim().replace(/^\[|\]$/g, '');
}

function collectName(typed: string, earlier: string[] = []): string[] {
  const name = URL.parse(typed.includes('://') ? typed : `http://${typed}`)?.hostname;
  if (!name) throw new UserError(`--allow-host: ${JSON.stringify(typed)} is not a host name; write it like crawl.lan`);
  return [...earlier, name];
}

async function serve({ workspace, store, print }: CommandContext, options: ServeOptions): Promise<void> {
  const { host, port, allowHost = [], allowPrivate = false } = options;
  const stopped = untilStopped();
  const { loadApiKey } = await import('../../server/api-key.js');
  const { startServer } = await import('../../server/start-server.js');
  const { startScheduler } = await import('../../app/run/execute/scheduler.js');
  const { keepDelivering } = await import('../../app/delivery/keep-delivering.js');
  const { key, source } = loadApiKey(workspace, process.env.PARALLEL_CRAWL_API_KEY);
  // No child is to inherit it.
  delete process.env.PARALLEL_CRAWL_API_KEY;
  const warn = (line: string): void => printWarnings([line]);
  const hostNames = [host.toLowerCase(), ...allowHost];
  const server = await startServer({ workspace, store, allowPrivate }, { host, port, key, hostNames, warn });
  if (!server.isLoopback) warn(`on ${host} the key travels in clear text; put a proxy with TLS in front`);
  print({ url: server.url, keySource: source }, () => [
    // Anything but a terminal may be a log.
    process.stdout.isTTY
      ? `Serving ${workspace.home} at ${server.url}/#key=${encodeURIComponent(key)}`
      : `Serving ${workspace.home} at ${server.url} (the API key is in ${source})`,
  ]);
  const started = (project: string, run: string): void => {
    process.stderr.write(asText([`Started run ${run} of ${project}, which had spiders due.`]));
  };
  const stopScheduler = options.scheduler ? startScheduler(workspace, store, { started, warn }) : undefined;
  const stopDelivering = keepDelivering(workspace, store, warn);
  await stopped;
  stopDelivering();
  stopScheduler?.();
  await server.close();
}

export function register(program: Command): void {
  subcommand(program, 'serve', 'serve the dashboard and the HTTP API, and start spiders when they are due', [
    'crawlctl serve',
    'crawlctl serve --host 0.0.0.0 --port 9000 --allow-host crawl.lan',
  ])
    .option('--host <address>', 'listen here', parseHost, '127.0.0.1')
    .option('--port <port>', 'listen on this port; 0 is any free one', parsePort, 8080)
    .option('--allow-host <name>', 'also answer to this host name; repeat it for several', collectName)
    .option('--allow-private', 'let URLs that arrive over the API reach loopback and private addresses')
    .option('--no-scheduler', 'start nothing by schedule')
    .action(async (options: ServeOptions, command: Command) => {
      await inWorkspace(command, 'change', (context) => serve(context, options));
      // Requests that were cut off may still be waiting on a child or a site.
      process.exit();
    });
}
