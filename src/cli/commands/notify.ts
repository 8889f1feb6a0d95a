import type { Command } from 'commander';
import { UserError } from '../../errors/user-error.js';
import { inWorkspace, subcommand } from '../command-context.js';

export function register(program: Command): void {
  subcommand(program, 'notify <project>', "try a project's webhook, command and heartbeat; exits 1 if one fails", [
    'crawlctl notify news --test',
  ])
    .option('--test', 'send a sample through each')
    .action((project: string, { test }: { test?: boolean }, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        if (!test) throw new UserError(`nothing was sent; to send a sample, use crawlctl notify ${project} --test`);
        const { sendSample } = await import('../../app/notify/send-sample.js');
        const result = await sendSample(workspace, store, project);
        print(result, () =>
          result.channels.map(
            ({ channel, ok, error }) => `${channel.padEnd(9)}  ${ok ? 'sent' : `not sent: ${error}`}`,
          ),
        );
        if (!result.ok) process.exitCode = 1;
      }),
    );
}
