import type { Command } from 'commander';
import { localTime } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';

export function register(program: Command): void {
  subcommand(program, 'mute <project> <spiders...>', 'keep known breakage out of exit statuses and notifications', [
    'crawlctl mute news bbc --note "new layout, mended next week"',
    'crawlctl mute news bbc cnn --until 14d',
  ])
    .option('--until <time>', 'at the latest until 06:00, a date, an ISO moment, or a duration from now')
    .option('--note <text>', 'shown in the report')
    .action((project: string, spiders: string[], flags: { until?: string; note?: string }, command: Command) =>
      inWorkspace(command, 'change', async ({ workspace, store, print }) => {
        const { muteSpiders } = await import('../../app/operate/mute.js');
        const reply = await muteSpiders(workspace, store, project, { ...flags, spiders }, '--until');
        const end = reply.until ? `, or until ${localTime(reply.until)}` : '';
        print(reply, () => reply.muted.map((spider) => `Muted ${project}/${spider} until it recovers${end}.`));
      }),
    );
  subcommand(program, 'unmute <project> <spiders...>', 'let muted spiders count again', [
    'crawlctl unmute news bbc',
  ]).action((project: string, spiders: string[], _flags: unknown, command: Command) =>
    inWorkspace(command, 'amend', async ({ workspace, store, print }) => {
      const { unmuteSpiders } = await import('../../app/operate/mute.js');
      const reply = await unmuteSpiders(workspace, store, project, spiders);
      const lineFor = (spider: string): string =>
        reply.unmuted.includes(spider) ? `Unmuted ${project}/${spider}.` : `${project}/${spider} was not muted.`;
      print(reply, () => [...new Set(spiders.map((spider) => spider.trim()))].map(lineFor));
    }),
  );
}
