// A definition's secrets come back in its URLs, in its log and in pages that echo a request. This masks them there.

import { readProjectConfig } from '../app/definitions/project-config.js';
import { secretsOf, withoutSecrets } from '../crawl/fetch/secret-texts.js';
import { UserError } from '../errors/user-error.js';
import { HOOK_NAMES } from '../model/hooks.js';
import type { PageHead } from '../model/page-views.js';
import { isObject } from '../spiders/problem.js';
import { lastValidDefinition } from '../store/spider-records.js';
import type { SpiderName } from '../text/names.js';
import { withoutSecretParts } from '../text/secret-parts.js';
import type { ServerContext } from './server-context.js';

/** Without a spider, the project's alone. */
type SecretFinder = (project: string, spider: string | null) => Promise<string[]>;

/** For one reply: it reads each project's settings, and each spider's last valid definition, once. */
export function secretFinder({ workspace, store }: ServerContext): SecretFinder {
  const known = new Map<string, string[]>();

  async function read(project: string, spider: string | null): Promise<string[]> {
    if (spider !== null) {
      const definition = lastValidDefinition(store, project, spider) ?? { name: spider };
      return [...secretsOf(definition), ...(await find(project, null))];
    }
    try {
      const { settings, command, hooks = {} } = (await readProjectConfig(workspace, project)).config;
      const ofHooks = HOOK_NAMES.flatMap((hook) => secretsOf({ name: project, command: hooks[hook] }));
      return [...secretsOf({ name: project, settings, command }), ...ofHooks];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  }

  async function find(project: string, spider: string | null): Promise<string[]> {
    const key = JSON.stringify([project, spider]);
    const secrets = known.get(key) ?? (await read(project, spider));
    known.set(key, secrets);
    return secrets;
  }
  return find;
}

/** For a reply that is all about one spider. */
export async function censored<Reply>(context: ServerContext, name: SpiderName, reply: Reply): Promise<Reply> {
  return withoutSecrets(reply, await secretFinder(context)(name.project, name.spider));
}

/** Only a failure or a warning is explained in a command's or a site's words, which spares a healthy fleet the look-ups. */
function quotesOthers({
  detail,
  reason,
  outcome,
  history,
  warnings,
  stats,
  cleared,
}: Record<string, unknown>): boolean {
  if (stats || cleared || (Array.isArray(warnings) && warnings.length > 0)) return true;
  if (Array.isArray(history) && history.some(quotesOthers)) return true;
  return Boolean(detail) && reason !== null && outcome !== 'skipped' && outcome !== 'not-started';
}

/** For a reply that lists spiders or jobs. Each belongs to the nearest `project`, its own or one around it. */
export async function withCensoredCauses<Reply>(context: ServerContext, reply: Reply): Promise<Reply> {
  const find = secretFinder(context);

  async function visit(value: unknown, outer: unknown): Promise<unknown> {
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      for (const item of value) items.push(await visit(item, outer));
      return items;
    }
    if (!isObject(value)) return value;
    const { project = outer, spider } = value;
    if (typeof project === 'string' && typeof spider === 'string') {
      return quotesOthers(value) ? withoutSecrets(value, await find(project, spider)) : value;
    }
    // A hook of the whole run, or its warning.
    if (typeof project === 'string' && ((value.hook && value.detail) || value.check === 'hook'))
      return withoutSecrets(value, await find(project, null));
    // A shared cause is in the words of its first spider. An outage's names none.
    if (typeof project === 'string' && typeof value.cause === 'string') {
      const first = Array.isArray(value.spiders) ? value.spiders[0] : null;
      return { ...value, cause: withoutSecrets(value.cause, await find(project, first)) };
    }
    const fields: Record<string, unknown> = {};
    for (const [key, field] of Object.entries(value)) fields[key] = await visit(field, project);
    return fields;
  }
  return (await visit(reply, undefined)) as Reply;
}

export async function censoredPages<Page extends PageHead & { readonly snippet?: string }>(
  context: ServerContext,
  pages: readonly Page[],
): Promise<Page[]> {
  const find = secretFinder(context);
  const shown: Page[] = [];
  for (const page of pages) {
    const secrets = await find(page.project, page.spider);
    const cut = page.snippet && { snippet: withoutSecretParts(page.snippet, secrets) };
    shown.push(withoutSecrets({ ...page, ...cut }, secrets));
  }
  return shown;
}
