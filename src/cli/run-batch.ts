import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseApiRoute, parseLanguages, parsePolicy, parseTags } from '../app/batches/page-options.js';
import { type BatchRequest, batchNameFor, invalidLine, type ListFacts, planBatch } from '../app/batches/plan-batch.js';
import { withStagedLists } from '../app/batches/staged-lists.js';
import { listChunks } from '../dataset/pages/list-file.js';
import { UserError } from '../errors/user-error.js';
import { keepHeapSmall } from '../machine/small-heap.js';
import { withoutPasswords } from '../text/printable.js';
import { counted, grouped, listed } from '../text/wording.js';
import type { CommandContext } from './command-context.js';
import { optional } from './option-values.js';
import { type PaceFlags, paceOf } from './page-flags.js';
import { printWarnings } from './print/lines.js';
import { labelOf, readList } from './read-list.js';
import { RunDisplay } from './run-display.js';
import { runLists } from './run-lists.js';

const LARGEST_LIST_MB = 256;
const SHOWN_LINES = 20;

export interface BatchFlags extends PaceFlags {
  project: string;
  name?: string;
  tags?: string;
  policy?: string;
  language?: string;
  api?: string;
  failedFile: string;
  dryRun?: boolean;
}

function requestOf(file: string, flags: BatchFlags): BatchRequest {
  const failedFile = resolve(flags.failedFile);
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  if (isFolder(failedFile) || !isFolder(dirname(failedFile))) {
    throw new UserError(`--failed-file: cannot write ${flags.failedFile}; name a file in a folder that exists`);
  }
  return {
    ...paceOf(flags),
    project: flags.project,
    name: flags.name ?? batchNameFor(file),
    label: labelOf(file),
    tags: parseTags(flags.tags ?? '', '--tags'),
    policy: optional(flags.policy, '--policy', parsePolicy) ?? null,
    languages: optional(flags.language, '--language', parseLanguages) ?? [],
    api: optional(flags.api, '--api', parseApiRoute) ?? null,
    failedFile,
  };
}

function lineWarnings(label: string, { invalid, invalidLines }: ListFacts): string[] {
  const shown = invalidLines.slice(0, SHOWN_LINES).map((line) => invalidLine(label, line));
  const numbers = invalidLines.slice(SHOWN_LINES).map(({ line }) => line);
  if (numbers.length === 0) return shown;
  return [...shown, `${grouped(invalid - SHOWN_LINES)} more lines were left out: ${listed(numbers.map(String), 200)}`];
}

export async function runBatch(context: CommandContext, typed: string | undefined, flags: BatchFlags): Promise<void> {
  if (typed === undefined && process.stdin.isTTY) throw new UserError('name a file of URLs, or pipe them in');
  keepHeapSmall();
  const file = typed ?? '-';
  const request = requestOf(file, flags);
  await withStagedLists(context.workspace, async (lists) => {
    const { job, list, warnings } = await planBatch(
      context.workspace,
      lists,
      await readList(file, LARGEST_LIST_MB, 'URLs'),
      request,
    );
    printWarnings([...warnings, ...lineWarnings(request.label, list)]);
    if (flags.dryRun) {
      lists.seal();
      const urls = [...listChunks(lists.file, job.order.name, list.urls)]
        .flat()
        .map(({ url }) => withoutPasswords(url));
      return context.print({ list, urls }, () => urls);
    }
    const display = new RunDisplay(flags);
    const repeats = list.duplicates > 0 ? ` (and ${counted(list.duplicates, 'duplicate')})` : '';
    display.narrate([
      `Storing ${counted(list.urls, 'URL')}${repeats} ${request.api === null ? `in project ${job.project}` : `through ${request.api}`}.`,
    ]);
    await runLists(context, { lists, jobs: [job], fresh: flags.fresh }, display, flags, { list });
  });
}
