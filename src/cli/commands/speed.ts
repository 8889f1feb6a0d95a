import type { Command } from 'commander';
import { UserError } from '../../errors/user-error.js';
import { subcommand } from '../command-context.js';
import { steerFromCommand } from '../steer-command.js';

function parseSpeed(typed: string): number | null {
  if (typed.toLowerCase() === 'default') return null;
  if (/^\d{0,6}\.?\d{1,6}$/.test(typed) && Number(typed) > 0) return Number(typed);
  throw new UserError(
    `${JSON.stringify(typed)} is not a speed; write pages a second like 5 or 0.5, or default, or use crawlctl pause`,
  );
}

export function register(program: Command): void {
  subcommand(
    program,
    'speed <project> <spider> <pages-per-second>',
    "change a built-in crawl's rate for the rest of this run",
    ['crawlctl speed news bbc 0.5', 'crawlctl speed news bbc default'],
  ).action((project: string, spider: string, typed: string, _options: unknown, command: Command) => {
    const pagesPerSecond = parseSpeed(typed);
    const rate = pagesPerSecond === null ? 'its own rate' : `at most ${pagesPerSecond} pages a second for each host`;
    return steerFromCommand(
      command,
      project,
      [spider],
      { action: 'speed', pagesPerSecond },
      (name) => `Set ${name} to ${rate}. An external command keeps its own pace.`,
    );
  });
}
