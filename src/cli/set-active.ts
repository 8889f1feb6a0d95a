import type { Command } from 'commander';
import { checkedName } from '../text/names.js';
import { inWorkspace } from './command-context.js';
import { printEdits } from './print/edits.js';

/** The action of `enable` and `disable`. */
export function setActive(command: Command, typed: string, names: readonly string[], active: boolean): Promise<void> {
  return inWorkspace(command, 'change', async (context) => {
    const { editSpiders } = await import('../app/definitions/edit-spiders.js');
    const project = checkedName('project', typed);
    const spiders = await editSpiders(context.workspace, context.store, project, names, [
      { path: ['active'], value: active },
    ]);
    printEdits(context, project, spiders, {
      done: active ? 'Enabled' : 'Disabled',
      already: `is ${active ? 'enabled' : 'disabled'} already`,
    });
  });
}
