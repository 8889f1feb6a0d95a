import type { Command } from 'commander';
import { openWorkspace } from '../../app/workspace/open-workspace.js';
import { subcommand } from '../command-context.js';
import { printJson, printLines } from '../print/lines.js';
import { table } from '../print/table.js';

export function register(program: Command): void {
  subcommand(program, 'doctor', 'check this machine and workspace; exits 1 if a run would fail', [
    'crawlctl doctor',
  ]).action(async ({ json }: { json?: boolean }, command: Command) => {
    const { examine } = await import('../../app/operate/doctor.js');
    // Not inWorkspace: a database that cannot be opened is a finding here.
    const findings = await examine(await openWorkspace(command.optsWithGlobals().home));
    const ok = findings.every(({ status }) => status !== 'problem');
    if (json) printJson({ ok, findings });
    else
      printLines(
        table(
          ['CHECK', 'STATUS', ''],
          findings.map(({ check, status, detail }) => [check, status, detail]),
        ),
      );
    if (!ok) process.exitCode = 1;
  });
}
