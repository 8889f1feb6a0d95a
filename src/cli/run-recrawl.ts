import { unstartedOutcome } from '../app/batches/list-outcome.js';
import { listReport } from '../app/batches/list-report.js';
import { parsePolicy, parseTags, parseWebUrl } from '../app/batches/page-options.js';
import { type ChosenPage, planRecrawl, type RecrawlRequest } from '../app/batches/plan-recrawl.js';
import { withStagedLists } from '../app/batches/staged-lists.js';
import { UserError } from '../errors/user-error.js';
import { parseCount } from '../fleet/policy/run-settings.js';
import { keepHeapSmall } from '../machine/small-heap.js';
import { parseDuration } from '../text/duration.js';
import { counted, grouped, listed, localTime } from '../text/wording.js';
import type { CommandContext } from './command-context.js';
import { mayContinue } from './may-continue.js';
import { optional } from './option-values.js';
import { type PaceFlags, paceOf } from './page-flags.js';
import { printWarnings } from './print/lines.js';
import { RunDisplay } from './run-display.js';
import { runLists } from './run-lists.js';

export interface RecrawlFlags extends PaceFlags {
  all?: boolean;
  url?: string[];
  policy?: string;
  tags?: string;
  match?: string;
  olderThan?: string;
  limit?: string;
  project?: string;
  spider?: string;
  listed?: boolean;
  includeGone?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

/** Elsewhere a bare number is seconds. Here people would mean days, and get every page. */
function parseAge(typed: string, label: string): number {
  if (!/^\s*[\d.]*[1-9][\d.]*\s*$/.test(typed)) return parseDuration(typed, label);
  throw new UserError(`${label}: ${typed} needs a unit; write it like ${typed.trim()}d or ${typed.trim()}h`);
}

function requestOf(flags: RecrawlFlags): RecrawlRequest {
  const { all, url, policy, tags, match, olderThan, limit, project, spider, includeGone } = flags;
  const chosenTags = optional(tags, '--tags', parseTags);
  // An unset shell variable must not choose every page.
  if (chosenTags?.length === 0 || match === '')
    throw new UserError('--tags and --match need a value; use --all for every page');
  if ([all, url, policy, tags, match, olderThan, limit, spider].every((given) => given === undefined)) {
    throw new UserError('say which pages: --all, --url, --policy, --tags, --match, --older-than, --limit or --spider');
  }
  return {
    ...paceOf(flags),
    project,
    spider,
    match,
    includeGone,
    listedOnly: flags.listed,
    tags: chosenTags,
    urls: url?.map((typed) => parseWebUrl(typed, '--url')),
    policy: optional(policy, '--policy', parsePolicy),
    olderThanSeconds: optional(olderThan, '--older-than', parseAge),
    limit: optional(limit, '--limit', parseCount),
  };
}

export async function runRecrawl(context: CommandContext, flags: RecrawlFlags): Promise<void> {
  keepHeapSmall();
  const { workspace, store, print } = context;
  const display = new RunDisplay(flags);
  const notice = (message: string): void => display.say(flags.quiet ? [] : [message], 'stderr');
  const request = { ...requestOf(flags), notice };
  await withStagedLists(workspace, async (lists) => {
    const pages: ChosenPage[] = [];
    const { jobs, total, warnings } = await planRecrawl(workspace, store, lists, request, (page) => {
      if (flags.dryRun) pages.push(page);
    });
    printWarnings(warnings);
    const sources = jobs.map(({ order: { name } }) => `${name.replace(/\/$/, '')} (${grouped(lists.sizeOf(name))})`);
    const heading =
      total === 0 ? 'No stored page matches.' : `${counted(total, 'page')} to fetch again, of ${listed(sources)}.`;
    if (flags.dryRun) {
      return print({ total, pages, warnings }, () => [
        ...pages.map(({ url, fetchedAt }) => `${localTime(fetchedAt)}  ${url}`),
        heading,
      ]);
    }
    display.narrate([heading]);
    if (total === 0) return display.document({ ...listReport([], () => unstartedOutcome(0), 0), warnings });
    if (!(await mayContinue(flags))) {
      return display.say(['Cancelled.']);
    }
    await runLists(context, { lists, jobs, fresh: flags.fresh }, display, flags, { warnings });
  });
}
