import { lstatSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Command } from 'commander';
import { isScrapaiCheckout } from '../app/definitions/scrapai-checkout.js';
import { onFailedStart } from '../app/notify/run-notifications.js';
import { checkOptions } from '../app/run/plan/check-options.js';
import { type AskedRequest, openRequest } from '../app/run/plan/open-request.js';
import { openWorkspace, workspaceFolder } from '../app/workspace/open-workspace.js';
import { keepHeapSmall } from '../machine/small-heap.js';
import { flagOf, type GivenOptions } from '../model/run-options.js';
import { asText } from './print/lines.js';
import { addRunFlags, givenFlags } from './run-flags.js';
import { runFleet } from './run-fleet.js';
import { configureProgram, runProgram, USAGE_STATUS } from './run-program.js';

const EXAMPLES = `
Examples:
  parallel-crawl news                    every active spider of the project
  parallel-crawl news bbc guardian       these two
  parallel-crawl news -j auto            as many at once as the machine bears
  parallel-crawl news --resume           what an interrupted run left
  parallel-crawl shop --scrapy           every spider of the Scrapy project in this folder

Everything else is crawlctl: try crawlctl demo.`;

/** ScrapAI's script changes into its own checkout, so a crontab line that calls it need not. */
function defaultHome(): string {
  const launcher = process.argv[1] ?? '';
  const checkout = dirname(dirname(launcher));
  const standsInForScript =
    basename(dirname(launcher)) === 'bin' && lstatSync(launcher).isSymbolicLink() && isScrapaiCheckout(checkout);
  return standsInForScript ? checkout : '.';
}

async function readRequest(project: string, spiders: string[], flags: GivenOptions): Promise<AskedRequest> {
  const checked = checkOptions(flags, flagOf);
  const listed = await Promise.all(
    (flags.argFile ?? []).map(async (file) => (await import('./name-list.js')).readNameList(file)),
  );
  const names = [...spiders, ...listed.flat()];
  const byHand = flags.exec !== undefined && (process.stdin.isTTY || process.stderr.isTTY);
  const options = { ...checked.options, ...(byHand && { byHand }) };
  return { ...checked, options, project, names: names.length > 0 ? names : undefined };
}

async function run(project: string, spiders: string[], { home }: { home?: string }, command: Command): Promise<void> {
  const flags = givenFlags(command);
  const folder = workspaceFolder(home, defaultHome());
  const failed = onFailedStart({ ...flags, home: folder, project }, (line) => process.stderr.write(asText([line])));
  // A slip in a command that someone has just typed is no news for the team.
  const asked = await readRequest(project, spiders, flags).catch(process.stderr.isTTY ? undefined : failed);
  keepHeapSmall();
  const { workspace, request, store } = await openWorkspace(folder)
    .then((opened) => ({ workspace: opened, ...openRequest(opened, asked, flags.dryRun) }))
    .catch(failed);
  try {
    await runFleet(workspace, store, request, { ...flags, progress: flags.eta || flags.bar || flags.progress });
  } finally {
    store.close();
  }
}

const program = configureProgram(new Command('parallel-crawl'))
  .description("Run a project's spiders, as many at once as the machine can bear.")
  .argument('<project>', 'a folder under projects/, or any name with --scrapy or --exec')
  .argument('[spiders...]', 'which to run (default: all that are active)')
  .addHelpText('after', EXAMPLES)
  .action(run);

void runProgram(addRunFlags(program), USAGE_STATUS);
