import type { Command } from 'commander';
import type { TestedLink, UrlTest, UrlVerdict } from '../../model/url-test.js';
import { byteSize, counted, grouped } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { itemLines } from '../print/crawl-wording.js';
import { facts } from '../print/facts.js';
import { printWarnings } from '../print/lines.js';

interface TestOptions {
  callback?: string;
  definition?: string;
  links?: boolean;
  publicOnly?: boolean;
}

const LINKS_PER_GROUP = 5;
const ROBOTS = {
  allowed: 'allows it',
  forbidden: 'forbids it',
  unavailable: 'could not be read',
  'not-obeyed': 'is not obeyed (ROBOTSTXT_OBEY)',
};

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function wordVerdict({ wanted, rule, callback, follow, reason }: UrlVerdict): string {
  if (!wanted) return `a crawl would not fetch it: ${reason}`;
  return `${rule}: ${callback ? `read by ${callback}` : 'no callback, so no item'}; links are ${follow ? '' : 'not '}followed`;
}

function linkLines(links: readonly TestedLink[], most: number): string[] {
  const groups = new Map<string, string[]>();
  for (const { url, rule, callback, reason } of links.toSorted((a, b) => Number(b.followed) - Number(a.followed))) {
    const heading = reason ? `not followed: ${reason}` : `followed by ${rule}${callback ? `, for ${callback}` : ''}`;
    if (!groups.has(heading)) groups.set(heading, []);
    groups.get(heading)?.push(url);
  }
  return [...groups].flatMap(([heading, urls]) => [
    `${grouped(urls.length)} ${heading}`,
    ...indented(urls.slice(0, most)),
    ...(urls.length > most ? [`  and ${grouped(urls.length - most)} more (--links lists all)`] : []),
  ]);
}

function testLines(test: UrlTest, allLinks: boolean): string[] {
  const { response, links, linkCounts, items, errors, crawlDelaySeconds: delay } = test;
  const section = (heading: string, lines: readonly string[]): string[] => ['', heading, ...indented(lines)];
  const page = response && [
    ...section(
      'Headers',
      Object.entries(response.headers).map(([name, value]) => `${name}: ${value}`),
    ),
    ...section(
      `${counted(linkCounts.found, 'link')}, ${grouped(linkCounts.followed)} followed`,
      linkLines(links, allLinks ? links.length : LINKS_PER_GROUP),
    ),
    ...section(counted(items.length, 'item'), items.flatMap(itemLines)),
  ];
  return [
    ...facts([
      ['URL', test.url],
      ...test.redirects.map(({ status, to }) => ['Redirect', `${status} to ${to}`] as const),
      ['Status', response && `${response.status}, ${byteSize(response.bytes)} in ${grouped(response.milliseconds)} ms`],
      ['robots.txt', `${ROBOTS[test.robots]}${delay > 0 ? `, and asks for ${delay} s between requests` : ''}`],
      ['Rule', wordVerdict(test.verdict)],
      ['Page', test.judgement?.reason ?? null],
    ]),
    ...(page ?? []),
    ...(errors.length > 0 ? section(counted(errors.length, 'error'), errors) : []),
  ];
}

async function replacementIn(source: string): Promise<{ definition: unknown; source: string }> {
  const { parseJson, readJsonText } = await import('../../spiders/json-file.js');
  return { definition: parseJson(readJsonText(source, source), source), source };
}

export function register(program: Command): void {
  subcommand(
    program,
    'test <project> <spider> [url]',
    "fetch one page and show the spider's links and items; stores nothing",
    [
      'crawlctl test news bbc https://news.example/articles/1',
      'crawlctl test news bbc /articles/1 --definition draft.json',
    ],
  )
    .option('--links', 'list every link')
    .option('--callback <name>', 'read the page with this callback, whatever the rules say')
    .option('--definition <file>', "try this definition in place of the spider's own")
    .option('--public-only', 'refuse loopback and private addresses, whatever the definition allows')
    .action((project: string, spider: string, url: string | undefined, options: TestOptions, command: Command) =>
      inWorkspace(command, 'look', async ({ workspace, store, print }) => {
        const { testUrl } = await import('../../app/inspect/test-url.js');
        const { callback, definition, publicOnly: refusePrivate } = options;
        const replacement = definition === undefined ? undefined : await replacementIn(definition);
        const test = await testUrl(workspace, store, { project, spider, url, callback, replacement, refusePrivate });
        printWarnings(test.logs);
        print(test, () => testLines(test, options.links === true));
        if (test.errors.length > 0) process.exitCode = 1;
      }),
    );
}
