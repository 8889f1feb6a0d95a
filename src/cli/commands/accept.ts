import type { Command } from 'commander';
import { degradedIn, sortWarnings, WHY_STANDING } from '../../app/operate/accept-warnings.js';
import { heldCrawlOf, heldCrawlsIn } from '../../app/operate/held-crawls.js';
import { UserError } from '../../errors/user-error.js';
import type { Acceptance } from '../../model/routes/spider-routes.js';
import { checksIn, type Warning } from '../../model/warnings.js';
import { checkedName } from '../../text/names.js';
import { printable } from '../../text/printable.js';
import { counted } from '../../text/wording.js';
import { type CommandContext, inWorkspace, subcommand } from '../command-context.js';

interface Flags {
  all?: boolean;
  degraded?: boolean;
  dryRun?: boolean;
}

const indented = (warnings: readonly Warning[]): string[] => warnings.map(({ message }) => `  ${message}`);

function standingLines(standing: readonly Warning[]): string[] {
  return standing.length === 0 ? [] : [`This can be raised again, since ${WHY_STANDING}:`, ...indented(standing)];
}

/** `--all` alone leaves degraded spiders as they are, since a script may run it with nobody looking. */
function closingLines({ store }: CommandContext, project: string, flags: Flags, isEmpty: boolean): string[] {
  const passedOver = flags.all && !flags.degraded ? degradedIn(store, project).length : 0;
  return [
    ...(isEmpty ? [flags.all && !flags.degraded ? 'Nothing is held.' : 'Nothing is held or degraded.'] : []),
    ...(passedOver > 0 ? [`Left as degraded: ${counted(passedOver, 'spider')}. Name them, or add --degraded.`] : []),
  ];
}

async function show(context: CommandContext, project: string, names: string[], flags: Flags): Promise<void> {
  const { workspace, store, print } = context;
  const held =
    names.length > 0
      ? names.flatMap((name) => heldCrawlOf(workspace, project, name) ?? [])
      : heldCrawlsIn(workspace, project);
  const degraded = degradedIn(store, project)
    .filter(({ spider }) => (flags.all ? flags.degraded : names.includes(spider)))
    .map((health) => ({ spider: health.spider, ...sortWarnings(workspace, health) }));
  print({ project, held, degraded }, () => [
    ...held.flatMap(({ spider, items, file, detail }) => [
      `Would publish ${spider}: ${counted(items, 'item')} in ${file}`,
      `  ${detail}`,
    ]),
    ...degraded.flatMap(({ spider, cleared, standing }) => [
      cleared.length > 0 ? `Would take as normal for ${spider}:` : `Would refuse ${spider}.`,
      ...indented(cleared),
      ...standingLines(standing),
    ]),
    ...closingLines(context, project, flags, held.length + degraded.length === 0),
  ]);
}

function acceptedLines({ spider, published, items, output, cleared, standing, hook }: Acceptance): string[] {
  const done = published
    ? `Published ${spider}: ${counted(items ?? 0, 'item')} in ${output}`
    : `Accepted ${spider}: its latest crawl is the new normal (${checksIn(cleared)})`;
  return [done, ...(hook === 'ok' ? ['  Its afterSpider hook has run.'] : []), ...standingLines(standing)];
}

async function accept(context: CommandContext, project: string, names: string[], flags: Flags): Promise<void> {
  const { workspace, store, print } = context;
  const { acceptSpiders } = await import('../../app/operate/accept.js');
  const reply = await acceptSpiders(workspace, store, project, names.length > 0 ? names : 'all', flags);
  const { accepted, refused } = reply;
  print(reply, () => [
    ...accepted.flatMap(acceptedLines),
    ...closingLines(context, project, flags, accepted.length + refused.length === 0),
  ]);
  for (const { spider, detail } of refused)
    console.error(printable(`${spider} was not published or accepted: ${detail}`));
  if (refused.length > 0) process.exitCode = 1;
}

export function register(program: Command): void {
  subcommand(program, 'accept <project> [spider...]', "publish a held crawl, or take a spider's warnings as normal", [
    'crawlctl accept news bbc',
    'crawlctl accept news --all --dry-run',
  ])
    .option('--all', 'every held crawl of the project')
    .option('--degraded', 'with --all, every degraded spider too')
    .option('--dry-run', 'show what would be accepted and why, and change nothing')
    .action((typed: string, names: string[], flags: Flags, command: Command) => {
      const project = checkedName('project', typed);
      if ((flags.all ?? false) === names.length > 0)
        throw new UserError(
          `name the spiders or give --all; crawlctl accept ${project} --all --dry-run shows what is held`,
        );
      return inWorkspace(command, flags.dryRun ? 'look' : 'amend', (context) =>
        (flags.dryRun ? show : accept)(context, project, names, flags),
      );
    });
}
