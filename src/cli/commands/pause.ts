import type { Command } from 'commander';
import { subcommand } from '../command-context.js';
import { steerFromCommand } from '../steer-command.js';

export function register(program: Command): void {
  subcommand(
    program,
    'pause <project-or-run> [spider...]',
    'pause spiders or a whole run; their time limits stand still',
    ['crawlctl pause news bbc', 'crawlctl pause news --drain'],
  )
    .option('--drain', 'start nothing new, but let what is running finish')
    .action((target: string, spiders: string[], { drain }: { drain?: boolean }, command: Command) =>
      steerFromCommand(
        command,
        target,
        spiders,
        { action: drain ? 'drain' : 'pause' },
        (name) => `Paused ${name}. To go on: crawlctl unpause ${[target, ...spiders].join(' ')}`,
      ),
    );
}
