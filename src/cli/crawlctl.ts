import { Command } from 'commander';
import { errorCode } from '../errors/user-error.js';
import { register as accept } from './commands/accept.js';
import { register as add } from './commands/add.js';
import { register as analyze } from './commands/analyze.js';
import { register as batch } from './commands/batch.js';
import { register as cancel } from './commands/cancel.js';
import { register as changes } from './commands/changes.js';
import { register as crawl } from './commands/crawl.js';
import { register as deliver } from './commands/deliver.js';
import { register as demo } from './commands/demo.js';
import { register as doctor } from './commands/doctor.js';
import { register as enable } from './commands/enable.js';
import { register as exportItems } from './commands/export.js';
import { register as forget } from './commands/forget.js';
import { register as importFiles } from './commands/import.js';
import { register as inspect } from './commands/inspect.js';
import { register as list } from './commands/list.js';
import { register as logs } from './commands/logs.js';
import { register as mute } from './commands/mute.js';
import { register as notify } from './commands/notify.js';
import { register as paths } from './commands/paths.js';
import { register as pause } from './commands/pause.js';
import { register as preset } from './commands/preset.js';
import { register as prune } from './commands/prune.js';
import { register as recrawl } from './commands/recrawl.js';
import { register as remove } from './commands/remove.js';
import { register as replay } from './commands/replay.js';
import { register as report } from './commands/report.js';
import { register as runs } from './commands/runs.js';
import { register as search } from './commands/search.js';
import { register as serve } from './commands/serve.js';
import { register as session } from './commands/session.js';
import { register as set } from './commands/set.js';
import { register as show } from './commands/show.js';
import { register as speed } from './commands/speed.js';
import { register as stats } from './commands/stats.js';
import { register as status } from './commands/status.js';
import { register as test } from './commands/test.js';
import { register as unpause } from './commands/unpause.js';
import { register as worker } from './commands/worker.js';
import { configureProgram, runProgram } from './run-program.js';

// Every command is loaded at each start, so a command imports its heavy parts inside its action.
const groups: Record<string, ((program: Command) => void)[]> = {
  'Get started:': [demo, add, doctor],
  'Define spiders:': [list, show, set, test, enable, remove, importFiles, preset, session],
  'Run and steer (parallel-crawl runs a whole project):': [crawl, status, pause, unpause, speed, cancel],
  'See what happened:': [report, runs, logs, stats, inspect, paths, analyze],
  'Deal with a breakage:': [accept, mute, forget, replay],
  'Use the data:': [exportItems, changes, deliver, search],
  'Fetch lists of pages:': [batch, recrawl],
  'Operate:': [serve, worker, notify, prune],
};

const program = configureProgram(new Command('crawlctl'))
  .description('Manage spiders, watch and steer runs, and look into what was crawled.')
  .addHelpText('after', '\nExamples:\n  crawlctl demo\n  crawlctl add news https://news.example\n  crawlctl report');
for (const [heading, commands] of Object.entries(groups)) {
  program.commandsGroup(heading);
  for (const register of commands) register(program);
}
program.commandsGroup('Learn more:').helpCommand('help [command]', "show a command's arguments, flags and examples");
// With their arguments, the names would leave no room for a description in 80 columns.
program.configureHelp({ ...program.configureHelp(), subcommandTerm: (command) => command.name() });

// `crawlctl list | head` is no error.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error;
  process.exit();
});

void runProgram(program, 1);
