import { type Command, Option } from 'commander';
import { inWorkspace, subcommand } from '../command-context.js';

interface Flags {
  serve?: boolean;
  redesign?: boolean;
  json?: boolean;
}

async function demo({ serve, redesign, json = false }: Flags, command: Command): Promise<void> {
  const { crawlDemo, redesignShop, serveDemo } = await import('../run-demo.js');
  if (redesign) await inWorkspace(command, 'look', redesignShop);
  else if (serve) await inWorkspace(command, 'look', (context) => serveDemo(context, json));
  else await inWorkspace(command, 'change', (context) => crawlDemo(context, json));
}

export function register(program: Command): void {
  subcommand(program, 'demo', 'crawl sample sites on this machine as the project demo, and catch a breakage', [
    'crawlctl demo',
    'crawlctl demo --serve',
    'crawlctl demo --redesign',
  ])
    .option('--serve', 'only serve the sites, until Ctrl-C, so that `parallel-crawl demo` can be run beside it')
    .addOption(
      new Option('--redesign', 'change the shop that --serve is serving, so that its spider breaks').conflicts('serve'),
    )
    .action(demo);
}
