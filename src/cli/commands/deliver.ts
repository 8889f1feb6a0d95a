import type { Command } from 'commander';
import { inWorkspace, subcommand } from '../command-context.js';
import { deliveryLines, owedLines } from '../print/deliveries.js';
import { asText, printWarnings } from '../print/lines.js';

export function register(program: Command): void {
  subcommand(program, 'deliver <project>', 'send the destinations what they are owed, without crawling', [
    'crawlctl deliver news',
    'crawlctl deliver news --to db --all',
  ])
    .option('--to <name>', 'only this destination')
    .option('--all', 'send everything again')
    .action((typed: string, flags: { to?: string; all?: boolean }, command: Command) =>
      inWorkspace(command, 'amend', async ({ workspace, store, print }) => {
        const { deliverOnRequest } = await import('../../app/delivery/deliver.js');
        const { project, results, notes } = await deliverOnRequest(workspace, store, typed, flags);
        const owed = owedLines(results);
        const sent = deliveryLines(results);
        print({ project, deliveries: results, warnings: notes }, () =>
          sent.length + owed.length > 0 ? sent : ['Nothing is owed.'],
        );
        printWarnings(notes);
        process.stderr.write(asText(owed));
        if (owed.length > 0) process.exitCode = 1;
      }),
    );
}
