import type { Command } from 'commander';
import { checkedName } from '../../text/names.js';
import { inWorkspace, subcommand } from '../command-context.js';

export function register(program: Command): void {
  subcommand(program, 'remove <project> <spider...>', 'remove spiders; their data stays', [
    'crawlctl remove news bbc',
  ]).action((typed: string, names: string[], _options: unknown, command: Command) =>
    inWorkspace(command, 'change', async ({ workspace, store, print }) => {
      const { removeSpiders } = await import('../../app/definitions/remove-spiders.js');
      const project = checkedName('project', typed);
      const spiders = await removeSpiders(workspace, store, project, names);
      print({ project, spiders }, () =>
        spiders.map(({ name, keptAs }) => `Removed ${name}; its data stays, and its definition is in ${keptAs}`),
      );
    }),
  );
}
