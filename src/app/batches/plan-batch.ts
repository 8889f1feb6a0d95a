import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import type { Labels } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';
import { checkedName } from '../../text/names.js';
import { withoutPasswords } from '../../text/printable.js';
import { shortened } from '../../text/wording.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { type ListJob, listDefinition, type Pace } from './list-job.js';
import type { StagedLists } from './staged-lists.js';
import { readUrlList } from './url-list.js';

const MAX_NAMED_LINES = 1000;
const MAX_STEM_CHARACTERS = 40;
/** The server reads robots.txt itself, and its time to answer says nothing of the site. */
const THROUGH_API = { ROBOTSTXT_OBEY: false, AUTOTHROTTLE_ENABLED: false };

export interface BatchRequest extends Pace, Labels {
  readonly project: string;
  readonly name: string;
  /** Names the list in messages. */
  readonly label: string;
  readonly languages: readonly string[];
  readonly api: string | null;
  readonly failedFile?: string | undefined;
}

export interface ListFacts {
  readonly urls: number;
  readonly duplicates: number;
  readonly invalid: number;
  /** The first thousand. */
  readonly invalidLines: readonly { readonly line: number; readonly text: string; readonly problem: string }[];
}

export interface BatchPlan {
  readonly job: ListJob;
  readonly list: ListFacts;
  readonly warnings: readonly string[];
}

/** `batch-urls` for `lists/urls.txt`. */
export function batchNameFor(file: string): string {
  const stem = file === '-' ? 'stdin' : parse(file).name.replace(/[^\p{L}\p{N}_.-]+/gu, '_');
  return `batch-${[...stem].slice(0, MAX_STEM_CHARACTERS).join('')}`;
}

export function invalidLine(label: string, { line, text, problem }: ListFacts['invalidLines'][number]): string {
  return `${label}, line ${line}: ${JSON.stringify(text)} ${problem}`;
}

/** Stages the list's URLs, each once. The job resumes only with the same URLs, to be stored in the same way. */
export async function planBatch(
  workspace: Workspace,
  lists: StagedLists,
  text: string,
  request: BatchRequest,
): Promise<BatchPlan> {
  const { tags, policy, languages, api, label, failedFile } = request;
  const [project, name] = [checkedName('project', request.project), checkedName('spider', request.name)];
  if (api !== null && languages.length > 0)
    throw new UserError('--language cannot work with --api, where the server reads the pages; leave one out');
  const key = createHash('sha256').update(JSON.stringify([tags.toSorted(), policy, languages.toSorted(), api]));
  const list = { urls: 0, duplicates: 0, invalid: 0, invalidLines: [] as ListFacts['invalidLines'][number][] };
  for (const found of readUrlList(text, label)) {
    if ('problem' in found) {
      list.invalid += 1;
      if (list.invalid <= MAX_NAMED_LINES)
        list.invalidLines.push({ ...found, text: shortened(withoutPasswords(found.text), 80) });
    } else if (lists.add(name, { url: found.url, trusted: true, labels: { tags, policy } })) {
      list.urls += 1;
      key.update(`${found.url}\n`);
    } else {
      list.duplicates += 1;
    }
  }
  const [firstInvalid] = list.invalidLines;
  if (list.urls === 0)
    throw new UserError(
      firstInvalid ? invalidLine(label, firstInvalid) : `${label} holds no URL; list them one a line`,
    );

  const { config, warnings } = await readProjectConfig(workspace, project);
  const definition = listDefinition(name, config, request, api === null ? {} : THROUGH_API);
  const order = { name, key: key.digest('hex'), spider: null, languages, api };
  return { job: { project, definition, order, failedFile }, list, warnings };
}
