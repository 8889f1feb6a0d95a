import type { Command } from 'commander';
import { subcommand } from '../command-context.js';
import { steerFromCommand } from '../steer-command.js';

export function register(program: Command): void {
  subcommand(program, 'unpause <project-or-run> [spider...]', 'let paused spiders or a paused run go on', [
    'crawlctl unpause news',
  ]).action((target: string, spiders: string[], _options: unknown, command: Command) =>
    steerFromCommand(command, target, spiders, { action: 'unpause' }, (name) => `Unpaused ${name}.`),
  );
}
