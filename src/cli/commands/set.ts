import type { Command } from 'commander';
import { UserError } from '../../errors/user-error.js';
import { checkedName } from '../../text/names.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printEdits } from '../print/edits.js';

export function register(program: Command): void {
  subcommand(
    program,
    'set <project> <spider> [key=value...]',
    "change a spider's keys and settings, in its file if it has one",
    [
      'crawlctl set news bbc DOWNLOAD_DELAY=2 timeout=2h tags=uk,daily',
      'crawlctl set news bbc schedule "every 1 day"',
      'crawlctl set news bbc --unset DOWNLOAD_DELAY',
    ],
  )
    .option('--unset <key...>', 'remove these keys')
    .action((typed: string, name: string, words: string[], { unset = [] }: { unset?: string[] }, command: Command) =>
      inWorkspace(command, 'change', async (context) => {
        const { editSpiders } = await import('../../app/definitions/edit-spiders.js');
        const { parseChanges } = await import('../../spiders/assignments.js');
        const project = checkedName('project', typed);
        const changes = parseChanges(words, unset);
        if (changes.length === 0) throw new UserError('nothing to set; add KEY=VALUE, or --unset KEY');
        const spiders = await editSpiders(context.workspace, context.store, project, [name], changes);
        printEdits(context, project, spiders, { done: 'Changed', already: 'is unchanged: there was nothing to do' });
      }),
    );
}
