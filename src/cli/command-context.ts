import type { Command } from 'commander';
import { openWorkspace } from '../app/workspace/open-workspace.js';
import type { Workspace } from '../model/workspace.js';
import { openStore, openStoreIfPresent, openStoreToRead } from '../store/open-store.js';
import type { Store } from '../store/store.js';
import { printJson, printLines } from './print/lines.js';

export interface CommandContext {
  readonly workspace: Workspace;
  readonly store: Store;
  /** Prints `document` under --json, and otherwise the lines, made safe for a terminal. */
  print(document: unknown, lines: () => readonly string[]): void;
}

/** Only `change` makes a database where there is none. What `look` writes may be lost, as on a read-only disk. */
const OPENERS = { look: openStoreToRead, amend: openStoreIfPresent, change: openStore };

/** Opens the workspace for one command. */
export async function inWorkspace<Result>(
  command: Command,
  access: keyof typeof OPENERS,
  work: (context: CommandContext) => Result | Promise<Result>,
): Promise<Result> {
  const { home, json } = command.optsWithGlobals<{ home?: string; json?: boolean }>();
  const workspace = await openWorkspace(home);
  const store = OPENERS[access](workspace);
  try {
    return await work({
      workspace,
      store,
      print: (document, lines) => (json ? printJson(document) : printLines(lines())),
    });
  } finally {
    store.close();
  }
}

/** Adds a subcommand with what they all have: --json, and an example in its help. */
export function subcommand(program: Command, usage: string, description: string, examples: string[]): Command {
  return program
    .command(usage)
    .description(description)
    .option('--json', 'print one JSON document')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
