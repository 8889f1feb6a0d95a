import { type Command, CommanderError } from 'commander';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorMessage, UserError } from '../errors/user-error.js';
import { VERSION } from '../model/version.js';
import { printable, withoutPasswords } from '../text/printable.js';

/** GNU parallel's status for a run that could not start. */
export const USAGE_STATUS = 255;

/** Call before adding subcommands, which inherit these settings. */
export function configureProgram(program: Command): Command {
  return program
    .version(VERSION)
    .option('--home <dir>', 'the workspace (default: PARALLEL_CRAWL_HOME, or the current folder)')
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} });
}

/** Parses and runs. Whatever the operator can mend ends as one line on standard error. */
export async function runProgram(program: Command, errorStatus: number): Promise<void> {
  try {
    await program.parseAsync();
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
    process.exitCode = errorStatus;
    if (thrown instanceof CommanderError && thrown.code === 'commander.help') return;
    process.stderr.write(`${program.name()}: ${wordError(thrown, program.name())}\n`);
  }
}

function wordError(thrown: unknown, programName: string): string {
  const error = explainStorageFault(thrown, 'the workspace');
  const line = printable(withoutPasswords(errorMessage(error)));
  if (error instanceof CommanderError) return `${line.replace(/^error: /, '')}; see ${programName} --help`;
  if (error instanceof UserError) return line;
  if (process.env.LOG_LEVEL?.toLowerCase() === 'debug' && error instanceof Error) return `${error.stack}`;
  return `unexpected error: ${line}; run again with LOG_LEVEL=debug for the details`;
}
