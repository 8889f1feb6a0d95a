import type { Command } from 'commander';
import { checkedName } from '../../text/names.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printWarnings } from '../print/lines.js';

interface ShowOptions {
  effective?: boolean;
  from?: string;
}

export function register(program: Command): void {
  subcommand(
    program,
    'show <project> <spider>',
    "print a spider's definition; secrets are masked, except with --json",
    ['crawlctl show news bbc', 'crawlctl show news bbc --json > bbc.json'],
  )
    .option('--effective', "merge in the project's defaults, as a run does")
    .option('--from <url-or-file>', 'read it from a ScrapAI database')
    .action((project: string, name: string, options: ShowOptions, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { showSpider } = await import('../../app/definitions/show-spider.js');
        const { maskSecrets } = await import('../../spiders/mask-secrets.js');
        const shown = await showSpider(workspace, store, checkedName('project', project), name, options);
        const definition = options.effective ? shown.effective : shown.definition;
        const origin =
          shown.file ?? (options.from === undefined ? (shown.isListed ? 'scrapy list' : 'the database') : 'ScrapAI');
        printWarnings(shown.warnings);
        print(definition, () => [
          `${definition.name}, from ${origin}`,
          ...JSON.stringify(maskSecrets(definition), null, 2).split('\n'),
        ]);
      }),
    );
}
