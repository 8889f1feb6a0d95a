import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { templateRequests } from '../../crawl/sources/template-urls.js';
import { archiveFolder } from '../../dataset/archive/warc-files.js';
import { UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import type { ArchiveOrder, ArchiveTest, UrlTest } from '../../model/url-test.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import { checkDefinition } from '../../spiders/check-definition.js';
import { unsafeShape } from '../../spiders/json-limits.js';
import { isObject, wordProblems } from '../../spiders/problem.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';
import { unsupportedFeatures } from '../../spiders/unsupported.js';
import type { Store } from '../../store/store.js';
import { checkedName, type SpiderName } from '../../text/names.js';
import { loadProject } from '../definitions/load-project.js';
import { namedSpiders } from '../definitions/named-spiders.js';
import { probe } from './probe.js';
import { typedUrl } from './typed-url.js';

export interface TestRequest {
  readonly project: string;
  readonly spider: string;
  /** By default the first start URL, listing or generated URL. */
  readonly url?: string;
  /** Used in place of the spider's own, under the project's defaults. `source` names it in errors. */
  readonly replacement?: { readonly definition: unknown; readonly source: string };
  /** Read the page with this callback, whatever the rules say. */
  readonly callback?: string;
  /** Reach no loopback or private address, whatever the definition allows. */
  readonly refusePrivate?: boolean;
  /** Read the page from the spider's archive, with no network. */
  readonly archive?: boolean;
  readonly signal?: AbortSignal;
}

function checkedReplacement(
  input: unknown,
  source: string,
  name: string,
): { definition: Definition; warnings: readonly string[] } {
  const unsafe = unsafeShape(input);
  if (unsafe) throw new UserError(wordProblems(source, [unsafe]));
  const { definition, facts } = checkDefinition(isObject(input) ? { ...input, name } : input, source);
  if (!definition) throw new UserError(facts.invalid);
  return { definition, warnings: facts.warnings ?? [] };
}

async function definitionFor(
  workspace: Workspace,
  store: Store,
  { replacement, ...names }: TestRequest,
): Promise<{ definition: Definition; warnings: readonly string[]; isScrapy: boolean }> {
  const [project, spider] = [checkedName('project', names.project), checkedName('spider', names.spider)];
  const { catalogue, ...loaded } = await loadProject(workspace, store, project, {});
  const [entry] = await namedSpiders(workspace, store, project, catalogue, [spider]);
  const own = replacement && entry?.facts.invalid ? null : await loaded.definitionOf(spider);
  const draft = replacement && checkedReplacement(replacement.definition, replacement.source, spider);
  const definition = draft ? withProjectDefaults(draft.definition, loaded.config) : (own as Definition);
  // A replacement may come over the network, so it never chooses a program to start.
  const settings = { ...definition.settings, CHROMIUM_PATH: (own ?? loaded.config).settings?.CHROMIUM_PATH };
  const warnings = [...(draft?.warnings ?? entry?.facts.warnings ?? [])];
  if (entry?.facts.scrapy || (definition.command ?? loaded.config.command)) {
    warnings.push(`${spider} runs as a command; this is what the built-in crawler makes of its definition`);
  }
  const lacks = unsupportedFeatures(definition);
  if (lacks.length > 0) warnings.push(wordProblems(spider, lacks));
  return { definition: { ...definition, settings }, warnings, isScrapy: Boolean(entry?.facts.scrapy) };
}

export function hasArchive(workspace: Workspace, { project, spider }: SpiderName): boolean {
  return existsSync(join(archiveFolder(spiderDataDir(workspace, project, spider)), 'index.db'));
}

function archiveOf(workspace: Workspace, name: SpiderName): ArchiveOrder['archive'] {
  if (hasArchive(workspace, name)) return { workspace, project: name.project };
  throw new UserError(`${name.spider} has no archive to test on; set ARCHIVE to true in its settings, and crawl it`);
}

/** Extracts again from the latest archived pages, and stores nothing. */
export async function testArchive(
  workspace: Workspace,
  store: Store,
  request: TestRequest,
  limit: number,
): Promise<ArchiveTest> {
  const { definition, warnings } = await definitionFor(workspace, store, request);
  const archive = archiveOf(workspace, request);
  return { ...(await probe({ task: 'archive', definition, archive, limit }, request.signal)), logs: warnings };
}

/** Fetches and reads one page as a crawl would, and stores nothing. What goes wrong with the page is in `errors`. */
export async function testUrl(workspace: Workspace, store: Store, request: TestRequest): Promise<UrlTest> {
  const { definition, warnings, isScrapy } = await definitionFor(workspace, store, request);
  const { callback, refusePrivate, signal } = request;
  const { PAGINATED_LISTINGS: [listing] = [], GENERATED_URLS: [template] = [] } = definition.settings ?? {};
  const start = definition.start_urls?.[0] ?? listing?.url ?? (template && templateRequests(template).at(0).url);
  const typed = request.url ?? start;
  if (typed === undefined && isScrapy) {
    const remedy = `read crawlctl logs ${request.project} ${request.spider}, or try its selectors with scrapy shell URL`;
    throw new UserError(`${definition.name} is a Scrapy spider, whose code a test does not run; ${remedy}`);
  }
  if (typed === undefined) throw new UserError(`${definition.name} has no start URL; give the URL to test`);
  const [url, fragment] = [typedUrl(typed, start), /#.+/.exec(typed.trim())?.[0]];
  const archive = request.archive ? archiveOf(workspace, request) : undefined;
  const test = await probe({ task: 'test', definition, url, fragment, callback, refusePrivate, archive }, signal);
  return { ...test, logs: [...warnings, ...test.logs] };
}
