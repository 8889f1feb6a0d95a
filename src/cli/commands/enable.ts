import type { Command } from 'commander';
import { checkedName } from '../../text/names.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printEdits } from '../print/edits.js';

const SWITCHES = [
  { name: 'enable', active: true, done: 'Enabled', description: 'put spiders back into whole-project runs' },
  { name: 'disable', active: false, done: 'Disabled', description: 'leave spiders out of whole-project runs' },
];

/** Also registers `disable`. */
export function register(program: Command): void {
  for (const { name, active, done, description } of SWITCHES) {
    subcommand(program, `${name} <project> <spider...>`, description, [`crawlctl ${name} news bbc cnn`]).action(
      (typed: string, names: string[], _options: unknown, command: Command) =>
        inWorkspace(command, 'change', async (context) => {
          const { editSpiders } = await import('../../app/definitions/edit-spiders.js');
          const project = checkedName('project', typed);
          const changes = [{ path: ['active'], value: active }];
          const spiders = await editSpiders(context.workspace, context.store, project, names, changes);
          printEdits(context, project, spiders, { done, already: `is ${name}d already` });
        }),
    );
  }
}
