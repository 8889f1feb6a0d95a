import type { Command } from 'commander';
import { checkOptions } from '../../app/run/plan/check-options.js';
import { flagOf } from '../../model/run-options.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { addRunFlags, givenFlags } from '../run-flags.js';

export function register(program: Command): void {
  const replay = subcommand(program, 'replay <project> <spider>', "extract from a spider's archive, with no network", [
    'crawlctl replay news bbc --limit 20',
    'crawlctl replay news bbc',
  ]);
  addRunFlags(replay, ['limit', 'fresh', 'timeout', 'from', 'quiet']).action(
    async (project: string, spider: string) => {
      const given = givenFlags(replay);
      const { fresh = false, ...others } = given;
      const request = checkOptions({ ...others, builtin: true, halt: 'never', tagstring: '' }, flagOf);
      const { checkReplay } = await import('../../app/operate/check-replay.js');
      const { runFleet } = await import('../run-fleet.js');
      await inWorkspace(replay, 'change', async ({ workspace, store }) => {
        await checkReplay(workspace, store, { project, spider, fresh, isTrial: request.limit !== undefined });
        const options = { ...request.options, replay: true };
        await runFleet(workspace, store, { ...request, options, project, names: [spider] }, { ...given, yes: true });
      });
    },
  );
}
