import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import { runShortCommand, type ShortCommandResult } from '../../machine/processes/short-command.js';
import { scrapyEnvironment } from '../../machine/python-environment.js';
import { printable, withoutPasswords } from '../../text/printable.js';
import { shortened } from '../../text/wording.js';

const TIMEOUT_MINUTES = 5;
const NOT_FOUND_STATUS = 127;
const LONGEST_CAUSE = 300;
/** Our plugin prints this before and after the names, apart from whatever the project's modules print. */
const NAMES_MARK = '--- parallel-crawl ---\n';

function whyFailed({ exitCode, output, errorText, lastErrorLine }: ShortCommandResult, home: string): string {
  if (exitCode === null)
    return `it was killed, or took over ${TIMEOUT_MINUTES} minutes; see what the spiders' modules do as they are imported`;
  if (exitCode === NOT_FOUND_STATUS)
    return 'there is no scrapy on PATH; install it in .venv in the workspace, or set PATH in the crontab';
  if (/no active project|Unknown command: list|not available from this location/.test(output)) {
    const lack = existsSync(join(home, 'scrapy.cfg')) ? 'its scrapy.cfg leads to no settings' : 'it has no scrapy.cfg';
    return `${home} is no Scrapy project, as ${lack}; start in the project's folder, or name that with --home`;
  }
  const frames = [...errorText.matchAll(/^ *File "([^"]+)", line (\d+)/gm)];
  const [, file, line] =
    frames.findLast(([, path]) => path?.startsWith(`${home}/`) && !path.includes('-packages/')) ?? [];
  const cause = shortened(printable(withoutPasswords(lastErrorLine)), LONGEST_CAUSE) || `exit code ${exitCode}`;
  const place = file ? ` (${printable(file.slice(home.length + 1))}, line ${line})` : '';
  return `${cause}${place}; mend that, until scrapy list works in ${home}`;
}

/** The names that `scrapy list` gives in this folder. Throws a UserError of one line. */
export async function scrapyList(home: string): Promise<string[]> {
  const result = await runShortCommand({
    line: 'scrapy list',
    cwd: home,
    env: scrapyEnvironment(home),
    timeoutMs: TIMEOUT_MINUTES * 60_000,
    keepsOutput: true,
  });
  if (result.exitCode !== 0) throw new UserError(`scrapy list failed: ${whyFailed(result, home)}`);
  const [unmarked = '', marked] = result.output.split(NAMES_MARK);
  const names = (marked ?? unmarked).split('\n').flatMap((line) => line.trim() || []);
  if (names.length > 0) return [...new Set(names)];
  throw new UserError("scrapy list gives no spider; check SPIDER_MODULES in the project's settings");
}
