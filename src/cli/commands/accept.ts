import type { Command } from 'commander';
import { UserError } from '../../errors/user-error.js';
import { checkedName } from '../../text/names.js';
import { printable } from '../../text/printable.js';
import { counted } from '../../text/wording.js';
import { type CommandContext, inWorkspace, subcommand } from '../command-context.js';

interface Flags {
  all?: boolean;
  dryRun?: boolean;
}

async function show({ workspace, print }: CommandContext, project: string, names: string[]): Promise<void> {
  const { heldCrawlOf, heldCrawlsIn } = await import('../../app/operate/held-crawls.js');
  const held =
    names.length > 0
      ? names.flatMap((name) => heldCrawlOf(workspace, project, name) ?? [])
      : heldCrawlsIn(workspace, project);
  print({ project, held }, () =>
    held.length === 0
      ? ['Nothing is held.']
      : held.flatMap(({ spider, items, file, detail }) => [
          `Would publish ${spider}: ${counted(items, 'item')} in ${file}`,
          `  ${detail}`,
        ]),
  );
}

async function accept({ workspace, store, print }: CommandContext, project: string, names: string[]): Promise<void> {
  const { acceptHeld } = await import('../../app/operate/accept-held.js');
  const acceptance = await acceptHeld(workspace, store, project, names.length > 0 ? names : 'all');
  const { accepted, refused } = acceptance;
  print(acceptance, () =>
    accepted.length + refused.length === 0
      ? ['Nothing is held.']
      : accepted.map(({ spider, items, output }) => `Published ${spider}: ${counted(items, 'item')} in ${output}`),
  );
  for (const { spider, detail } of refused) console.error(printable(`${spider} was not published: ${detail}`));
  if (refused.length > 0) process.exitCode = 1;
}

export function register(program: Command): void {
  subcommand(program, 'accept <project> [spider...]', 'publish crawls that a safety check held', [
    'crawlctl accept news bbc',
    'crawlctl accept news --all --dry-run',
  ])
    .option('--all', 'every held crawl of the project')
    .option('--dry-run', 'show what is held and why, and publish nothing')
    .action((typed: string, names: string[], { all = false, dryRun }: Flags, command: Command) => {
      const project = checkedName('project', typed);
      if (all === names.length > 0)
        throw new UserError(
          `name the spiders or give --all; crawlctl accept ${project} --all --dry-run shows what is held`,
        );
      return inWorkspace(command, dryRun ? 'look' : 'amend', (context) =>
        (dryRun ? show : accept)(context, project, names),
      );
    });
}
