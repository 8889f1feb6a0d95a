import { basename, resolve } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { stemOf } from '../../spiders/definition-folder.js';
import { parseJson, readJsonText } from '../../spiders/json-file.js';
import { MAX_IMPORT_MB, MAX_IMPORTED_DEFINITIONS } from '../../spiders/json-limits.js';
import { isObject } from '../../spiders/problem.js';
import { SCRAPAI_DEFAULTS } from '../../spiders/project-defaults.js';
import { readScrapaiProjects, readScrapaiSpiders } from '../../spiders/scrapai/read-database.js';
import { isDatabaseUrl, type ScrapaiSource, scrapaiSource } from '../../spiders/scrapai/source.js';
import { isSqliteFile } from '../../spiders/scrapai/sqlite.js';
import { readSiteList } from '../../spiders/site-list/read-site-list.js';
import { listed } from '../../text/wording.js';

/** A definition to import, not yet validated. */
export interface Candidate {
  readonly input: unknown;
  /** Where it is, for messages. */
  readonly source: string;
  readonly defaultName?: string;
}

async function fromScrapai(source: ScrapaiSource, project: string): Promise<Candidate[]> {
  const candidates = Array.from(await readScrapaiSpiders(source, project), (row) => ({
    input: { ...row, settings: { ...SCRAPAI_DEFAULTS, ...(isObject(row.settings) && row.settings) } },
    source: `${source.label}, spider ${row.name}`,
  }));
  if (candidates.length > 0) return candidates;
  const projects = await readScrapaiProjects(source);
  const remedy = projects.length > 0 ? `choose among ${listed(projects)} with --from-project` : 'it has none at all';
  throw new UserError(`${source.label} has no spiders in project ${project}; ${remedy}`);
}

/** What one file gave. Its errors and warnings are about single rows or columns. */
export interface ImportCandidates {
  readonly candidates: readonly Candidate[];
  readonly errors?: readonly string[];
  readonly warnings?: readonly string[];
}

function fromJson(text: string, path: string, label: string): Candidate[] {
  const input = parseJson(text, label);
  if (!Array.isArray(input)) return [{ input, source: label, defaultName: stemOf(basename(path)) }];
  if (input.length === 0) throw new UserError(`${label}: the list is empty; put definitions in it`);
  if (input.length > MAX_IMPORTED_DEFINITIONS) {
    throw new UserError(
      `${label}: holds over ${MAX_IMPORTED_DEFINITIONS.toLocaleString('en')} definitions; split it up`,
    );
  }
  return input.map((entry, index) => ({ input: entry, source: `${label}, entry ${index + 1}` }));
}

function fromText(path: string, label: string): ImportCandidates {
  const text = readJsonText(path, label, MAX_IMPORT_MB);
  const isJson = /\.json$/i.test(path) || (!/\.[ct]sv$/i.test(path) && /^\s*[[{]/.test(text));
  return isJson ? { candidates: fromJson(text, path, label) } : readSiteList(text, label);
}

/** Reads a JSON file, a CSV of sites, or `project` in a ScrapAI database. A relative path starts at `base`. */
export async function readCandidates(typed: string, base: string, project: string): Promise<ImportCandidates> {
  const source = scrapaiSource(typed, base);
  const path = resolve(base, typed);
  try {
    const isDatabase = isDatabaseUrl(typed) || isSqliteFile(path);
    return isDatabase ? { candidates: await fromScrapai(source, project) } : fromText(path, typed);
  } catch (error) {
    throw explainStorageFault(error, source.label);
  }
}
