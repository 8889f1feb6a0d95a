import { once } from 'node:events';
import type { Command } from 'commander';
import { findLoggedRun, type LogLines, logLinesOf } from '../../app/operate/read-logs.js';
import { parseCount } from '../../fleet/policy/run-settings.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { asText } from '../print/lines.js';

const FOLLOW_LINES = 20;
const JSON_LINES = 1000;

interface LogsOptions {
  follow?: boolean;
  hooks?: boolean;
  lines?: string;
  json?: boolean;
}

function entriesOf({ spider, lines }: LogLines): { spider: string; line: string }[] {
  return lines.map((line) => ({ spider, line }));
}

function textOf(piece: LogLines, json: boolean, tagged: boolean): string {
  if (json)
    return entriesOf(piece)
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join('');
  return asText(tagged ? piece.lines.map((line) => `[${piece.spider}]\t${line}`) : piece.lines);
}

async function logs(target: string, spider: string | undefined, options: LogsOptions, command: Command): Promise<void> {
  const { follow = false, json = false } = options;
  const usualLines = follow ? FOLLOW_LINES : json ? JSON_LINES : undefined;
  const lines = options.lines === undefined ? usualLines : parseCount(options.lines, '--lines');
  await inWorkspace(command, 'look', async ({ workspace, store, print }) => {
    const request = { target, spider, lines, follow, hooks: options.hooks };
    const run = await findLoggedRun(workspace, store, request);
    const collected: LogLines[] = [];
    for await (const piece of logLinesOf(workspace, store, run, request)) {
      if (json && !follow) collected.push(piece);
      else if (!process.stdout.write(textOf(piece, json, spider === undefined))) await once(process.stdout, 'drain');
    }
    if (!follow) print({ run: run.id, project: run.project, lines: collected.flatMap(entriesOf) }, () => []);
  });
}

export function register(program: Command): void {
  subcommand(program, 'logs <project-or-run> [spider]', "print a spider's latest log, or all those of a run", [
    'crawlctl logs news bbc',
    'crawlctl logs news -f',
  ])
    .option('-f, --follow', 'keep printing until the job or the run ends; with --json, one object a line')
    .option('--hooks', "the logs of the run's hooks, or of this spider's afterSpider")
    .option(
      '-n, --lines <n>',
      `only the last lines of each log (default: all; ${FOLLOW_LINES} with -f; ${JSON_LINES} with --json)`,
    )
    .action(logs);
}
