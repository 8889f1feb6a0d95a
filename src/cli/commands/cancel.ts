import type { Command } from 'commander';
import { awaitAnswers, awaitEnds, requestSteering } from '../../app/operate/steer.js';
import { jobOf } from '../../store/job-records.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { steeredName } from '../steer-command.js';

export function register(program: Command): void {
  subcommand(
    program,
    'cancel <project-or-run> [spider...]',
    'stop spiders or a whole run, and wait until they are gone',
    ['crawlctl cancel news bbc', 'crawlctl cancel news'],
  )
    .option('--no-wait', 'return once the run has heard the request')
    .action((target: string, spiders: string[], { wait }: { wait: boolean }, command: Command) =>
      inWorkspace(command, 'amend', async ({ workspace, store, print }) => {
        const asked = await requestSteering(workspace, store, target, spiders, { action: 'cancel' });
        await awaitAnswers(workspace, store, asked);
        if (wait) await awaitEnds(workspace, store, asked);
        const steered = asked.map((each) => {
          const tooLate = wait && each.spider !== null && jobOf(store, each.run, each.spider)?.reason !== 'cancelled';
          return { ...each, state: tooLate ? 'ended' : wait ? 'cancelled' : 'stopping' } as const;
        });
        const words = { cancelled: 'Cancelled', stopping: 'Stopping', ended: 'Ended before it could be cancelled:' };
        print({ action: 'cancel', steered }, () => steered.map((each) => `${words[each.state]} ${steeredName(each)}.`));
      }),
    );
}
