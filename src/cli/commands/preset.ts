import type { Command } from 'commander';
import type { MovedSpider } from '../../app/definitions/move-to-preset.js';
import { checkedName } from '../../text/names.js';
import { counted, listed } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';

function movedLines(project: string, spiders: readonly MovedSpider[], dryRun: boolean): string[] {
  const line = (wanted: MovedSpider['outcome'], word: (count: string, names: string) => string): string[] => {
    const names = spiders.filter(({ outcome }) => outcome === wanted).map(({ name }) => name);
    return names.length === 0 ? [] : [word(counted(names.length, 'spider'), listed(names))];
  };
  const byHand = `crawlctl set ${project} SPIDER preset=articles --unset sections`;
  return [
    ...line('moved', (count, names) => `${dryRun ? 'Would move' : 'Moved'} ${count} to the articles preset: ${names}`),
    ...line('already', (count) => `${count} had the preset already`),
    ...line('kept', (count, names) => `Left ${count} whose rules are not those that add wrote: ${names}`),
    ...line('kept', () => `To move one all the same: ${byHand}`),
  ];
}

export function register(program: Command): void {
  subcommand(
    program,
    'preset <project> [spider...]',
    'move the spiders that an earlier add wrote to the articles preset',
    ['crawlctl preset news --dry-run', 'crawlctl preset news'],
  )
    .option('--dry-run', 'say which would move, and change nothing')
    .action((typed: string, names: string[], { dryRun = false }: { dryRun?: boolean }, command: Command) =>
      inWorkspace(command, dryRun ? 'look' : 'change', async ({ workspace, store, print }) => {
        const { moveToPreset } = await import('../../app/definitions/move-to-preset.js');
        const project = checkedName('project', typed);
        const spiders = await moveToPreset(workspace, store, project, names, { dryRun });
        print({ project, dryRun, spiders }, () => movedLines(project, spiders, dryRun));
      }),
    );
}
