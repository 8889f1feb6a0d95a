import type { Command } from 'commander';
import { subcommand } from '../command-context.js';
import { setActive } from '../set-active.js';

export function register(program: Command): void {
  subcommand(program, 'disable <project> <spider...>', 'leave spiders out of whole-project runs', [
    'crawlctl disable news bbc cnn',
  ]).action((project: string, names: string[], _options: unknown, command: Command) =>
    setActive(command, project, names, false),
  );
}
