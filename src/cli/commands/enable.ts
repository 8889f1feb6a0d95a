import type { Command } from 'commander';
import { subcommand } from '../command-context.js';
import { setActive } from '../set-active.js';

export function register(program: Command): void {
  subcommand(program, 'enable <project> <spider...>', 'put spiders back into whole-project runs', [
    'crawlctl enable news bbc cnn',
  ]).action((project: string, names: string[], _options: unknown, command: Command) =>
    setActive(command, project, names, true),
  );
}
