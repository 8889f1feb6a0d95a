import type { Command } from 'commander';
import type { ListedSpider } from '../../app/definitions/list-spiders.js';
import { faultOfSpider, scheduleText } from '../../model/project.js';
import type { SpiderState } from '../../model/spider-states.js';
import { checkedName } from '../../text/names.js';
import { counted, listed } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printWarnings } from '../print/lines.js';
import { table } from '../print/table.js';

interface ListOptions {
  names?: boolean;
  all?: boolean;
  from?: string;
}

type SpiderWithHealth = ListedSpider & { readonly health: SpiderState };

function rowOf(spider: SpiderWithHealth): (string | null)[] {
  const { project, name, active, command, cloudflare, hosts, schedule, tags } = spider;
  const status = active ? (faultOfSpider(spider) === null ? 'active' : 'invalid') : 'inactive';
  const kind = `${cloudflare ? 'cloudflare' : 'regular'}${command === null ? '' : `, ${spider.scrapy ? 'scrapy' : spider.onlyRan ? '--exec' : 'command'}`}`;
  const sites = listed(
    hosts.map((host) => host.replace(/:(?:80|443)$/, '')),
    1,
  );
  return [
    project,
    name,
    status,
    kind,
    sites || null,
    scheduleText(schedule),
    tags.join(',') || null,
    status === 'active' ? spider.health.replace('-', ' ') : null,
  ];
}

function listLines(spiders: readonly SpiderWithHealth[], project: string | undefined): string[] {
  if (spiders.length === 0) return [`No spiders yet. Add one with: crawlctl add ${project ?? 'PROJECT'} URL`];
  const header = ['PROJECT', 'SPIDER', 'STATUS', 'KIND', 'SITE', 'SCHEDULE', 'TAGS', 'HEALTH'];
  const first = project === undefined ? 0 : 1;
  const active = spiders.filter((spider) => spider.active);
  const faults = active.flatMap((spider) => faultOfSpider(spider) ?? []);
  return [
    ...table(
      header.slice(first),
      spiders.map((spider) => rowOf(spider).slice(first)),
    ),
    '',
    `${counted(spiders.length, 'spider')}, ${active.length} active${faults.length > 0 ? `, of which ${faults.length} invalid:` : ''}`,
    ...faults,
  ];
}

export function register(program: Command): void {
  subcommand(program, 'list [project]', "list a project's spiders, or those of every project", [
    'crawlctl list news',
    'crawlctl list news --names | grep paper | parallel-crawl news -a -',
  ])
    .option('--names', 'print only the names of the active spiders, one a line')
    .option('--all', 'with --names, the inactive ones too')
    .option('--from <url-or-file>', 'list the spiders of a ScrapAI database')
    .action((typed: string | undefined, options: ListOptions, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { listAllSpiders, listSpiders } = await import('../../app/definitions/list-spiders.js');
        const project = typed === undefined ? undefined : checkedName('project', typed);
        const { spiders, warnings } = await (project === undefined
          ? listAllSpiders(workspace, store, options)
          : listSpiders(workspace, store, project, options));
        printWarnings(warnings);
        if (options.names) {
          // A list that is piped into a run must not gain a name which someone once tried with --exec.
          const defined = spiders.filter(({ onlyRan }) => !onlyRan);
          const names = (defined.length > 0 ? defined : spiders)
            .filter(({ active }) => active || options.all)
            .map(({ name }) => name);
          print({ names }, () => names);
        } else {
          const { withHealth } = await import('../../app/report/project-report.js');
          const rows = withHealth(workspace, store, spiders);
          print({ spiders: rows, warnings }, () => listLines(rows, project));
        }
      }),
    );
}
