import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import type { LoginView } from '../../app/logins/saved-logins.js';
import { counted, listed, localTime } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printWarnings } from '../print/lines.js';
import { table } from '../print/table.js';

const LOGIN = 'crawlctl session login members https://news.example/login';
const IMPORT = 'crawlctl session import members cookies.txt --site news.example';

const logins = (): Promise<typeof import('../../app/logins/saved-logins.js')> =>
  import('../../app/logins/saved-logins.js');

function withSites(command: Command): Command {
  const add = (site: string, others: string[] = []): string[] => [...others, site];
  return command.option('--site <domain>', "keep only this site's cookies; may be repeated", add);
}

function savedLines({ name, file, cookies, sites }: LoginView): string[] {
  return [
    `Saved ${counted(cookies, 'cookie')} for ${listed(sites)} in ${file}.`,
    `A spider uses them once its settings have "SESSION": "${name}".`,
  ];
}

function listLines(views: readonly LoginView[]): string[] {
  if (views.length === 0) return [`No login is saved. Save one with: ${LOGIN}`];
  return table(
    ['LOGIN', 'SAVED', 'COOKIES', 'SITES', 'PROBLEM'],
    views.map(({ name, savedAt, cookies, sites, fault }) => [name, localTime(savedAt), cookies, listed(sites), fault]),
  );
}

async function signIn(name: string, typed: string | undefined, sites: readonly string[]): Promise<LoginView> {
  const { loginFile } = await import('../../spiders/logins/login-files.js');
  const { parseWebUrl } = await import('../../app/batches/page-options.js');
  const { signInByHand } = await import('../../app/logins/sign-in.js');
  // A wrong name must not come to light only after the signing in.
  loginFile(name);
  const url = typed && parseWebUrl(typed.includes('://') ? typed : `https://${typed}`, 'url');
  const done = new AbortController();
  const keys = createInterface({ input: process.stdin }).on('line', () => done.abort());
  const say = (line: string): void => void process.stderr.write(`${line}\n`);
  const login = await signInByHand({ url, done: done.signal, say }).finally(() => keys.close());
  process.stdin.destroy();
  return (await logins()).saveLogin(name, login, sites, 'the browser');
}

export function register(program: Command): void {
  const session = program
    .command('session')
    .description('save the logins that spiders use')
    .addHelpText('after', `\nExamples:\n  ${LOGIN}\n  crawlctl session list`);
  withSites(subcommand(session, 'login <name> [url]', 'open a browser to sign in, and save the login', [LOGIN])).action(
    (name: string, url: string | undefined, { site = [] }: { site?: string[] }, command: Command) =>
      inWorkspace(command, 'look', async ({ print }) => {
        const saved = await signIn(name, url, site);
        print(saved, () => savedLines(saved));
      }),
  );
  withSites(
    subcommand(session, 'import <name> <file>', "save a login from Playwright's storage state or a cookies.txt", [
      IMPORT,
    ]),
  ).action((name: string, file: string, { site = [] }: { site?: string[] }, command: Command) =>
    inWorkspace(command, 'look', async ({ print }) => {
      const saved = (await logins()).importLogin(name, file, site);
      if (site.length === 0 && saved.sites.length > 3) {
        printWarnings([`the spider is signed in to all ${saved.sites.length} of these sites; keep fewer with --site`]);
      }
      print(saved, () => savedLines(saved));
    }),
  );
  subcommand(session, 'list', 'list the saved logins and their sites', ['crawlctl session list']).action(
    (_flags: unknown, command: Command) =>
      inWorkspace(command, 'look', async ({ print }) => {
        const views = (await logins()).listLogins();
        print({ logins: views }, () => listLines(views));
      }),
  );
  subcommand(session, 'remove <name>', 'delete a saved login', ['crawlctl session remove members']).action(
    (name: string, _flags: unknown, command: Command) =>
      inWorkspace(command, 'look', async ({ print }) => {
        (await logins()).removeLogin(name);
        print({ removed: name }, () => [`Removed the login ${name}.`]);
      }),
  );
}
