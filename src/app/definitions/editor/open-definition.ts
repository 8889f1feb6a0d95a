import { createHash } from 'node:crypto';
import { secretsOf } from '../../../crawl/fetch/secret-texts.js';
import { UserError } from '../../../errors/user-error.js';
import type { DefinitionSource } from '../../../model/definition-text.js';
import type { ProjectConfig } from '../../../model/project.js';
import type { Workspace } from '../../../model/workspace.js';
import { stemOf } from '../../../spiders/definition-folder.js';
import { valueAt } from '../../../spiders/problem.js';
import { isAddition } from '../../../spiders/spider-facts.js';
import { spiderHealthOf } from '../../../store/health-records.js';
import { runById } from '../../../store/run-records.js';
import { latestJobsOf } from '../../../store/spider-jobs.js';
import type { Store } from '../../../store/store.js';
import { isValidName, type SpiderName } from '../../../text/names.js';
import { type CatalogueEntry, openCatalogue, unknownSpider } from '../catalogue.js';
import { isListedProject } from '../guard/guarded-spider.js';
import { definitionFile } from '../locations.js';
import { readProjectConfig } from '../project-config.js';
import { type TextContext, writtenIn } from './judge-text.js';
import { maskedText } from './masked-text.js';
import { readTextFile, type TextFile } from './text-file.js';

export interface OpenDefinition {
  readonly source: DefinitionSource;
  readonly label: string | null;
  /** Why it cannot be edited here and where it can, or what is special about editing it. */
  readonly note: string | null;
  readonly editable?: {
    readonly disk: TextFile;
    readonly version: string;
    readonly context: TextContext;
    /** Of project.json, without which no change can be judged. */
    readonly projectFault: string | null;
  };
}

const OF_ADDITION =
  'This file adds to a spider of Scrapy’s or ScrapAI’s. Its settings go to Scrapy, so they can be changed only on the server, as can the spider itself.';

function withoutFile(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  entry?: CatalogueEntry,
): OpenDefinition | null {
  const { project, spider } = name;
  const file = definitionFile(workspace, project, `${spider}.json`).label;
  const said = (source: DefinitionSource, note: string): OpenDefinition => ({ source, label: null, note });
  const addition = `To give it arguments, settings or a schedule, run crawlctl set ${project} ${spider} KEY=VALUE on the server, which begins ${file}.`;
  if (entry?.facts.scrapy)
    return said(
      'scrapy',
      `This is a Scrapy spider, so its Python code defines it; edit that on the server. ${addition}`,
    );
  if (entry?.facts.retired)
    return said(
      'removed',
      `Its file has been removed, so it is inactive. To bring it back, write ${file} on the server.`,
    );
  if (entry) {
    const remedy = `Change it with crawlctl set ${project} ${spider} KEY=VALUE on the server, or write ${file}, which replaces it and can be edited here.`;
    return said('imported', `It was imported into the workspace’s database, and has no file. ${remedy}`);
  }
  const [job] = latestJobsOf(store, project, spider, 1);
  if (!job && !spiderHealthOf(store, project, spider)) return null;
  if (JSON.parse((job && runById(store, job.run)?.options) ?? '{}').from !== undefined)
    return said(
      'scrapai',
      'Its definition is in the ScrapAI database that its last run read with --from; edit it in ScrapAI.',
    );
  const remedy = `To define it, write ${file} on the server, with its "command".`;
  return said('name', `It has no definition: it is only a name that a run gave to a command. ${remedy}`);
}

async function defaultsOf(workspace: Workspace, project: string): Promise<[ProjectConfig, string | null]> {
  try {
    return [(await readProjectConfig(workspace, project)).config, null];
  } catch (error) {
    if (error instanceof UserError) return [{}, error.message];
    throw error;
  }
}

/** Finds where a spider is defined, and reads its file if it has one, valid or not. */
export async function openDefinition(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  allowPrivate: boolean,
): Promise<OpenDefinition> {
  const { project, spider } = name;
  const [defaults, projectFault] = await defaultsOf(workspace, project);
  const { entries } = await openCatalogue(workspace, store, project, {}, defaults);
  const entry = entries.find((each) => each.name === spider);
  if (!entry?.file) {
    const found = withoutFile(workspace, store, name, entry);
    if (!found) throw unknownSpider(project, spider, entries);
    return found;
  }
  const location = definitionFile(workspace, project, entry.file);
  const isListed = isListedProject(workspace, store, project, defaults);
  const adds = isListed && (entry.facts.scrapy || (entry.facts.invalid === undefined && isAddition(entry.facts)));
  const head = { source: adds ? 'addition' : 'file', label: location.label } as const;
  let disk: TextFile;
  try {
    disk = readTextFile(location);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...head, note: `Edit this file on the server. ${error.message}` };
  }
  const projectSecrets = secretsOf({ name: project, settings: defaults.settings, command: defaults.command });
  const file = maskedText(disk.text, projectSecrets);
  // A file that has never parsed is listed under its own name, whichever it claims.
  const claimed = valueAt(writtenIn(file), ['name']);
  const isFree = typeof claimed === 'string' && isValidName(claimed) && !entries.some((each) => each.name === claimed);
  const names = [spider, ...(isFree && !isListed ? [claimed] : [])] as const;
  const context = { file, defaultName: stemOf(entry.file), names, defaults, projectSecrets, isListed, allowPrivate };
  // A hash of the real text would let a caller try out guesses at a secret.
  const version = createHash('sha256').update(`${disk.stamp} ${file.shown}`).digest('hex').slice(0, 32);
  return { ...head, note: adds ? OF_ADDITION : null, editable: { disk, version, context, projectFault } };
}
