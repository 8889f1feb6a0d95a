// What a start over the API may ask for. It runs only commands that the operator has put in a file.
import { UserError } from '../../../errors/user-error.js';
import type { Workspace } from '../../../model/workspace.js';
import { quoted } from '../../../spiders/problem.js';
import { isAddition } from '../../../spiders/spider-facts.js';
import { findSpider } from '../../../store/spider-records.js';
import type { Store } from '../../../store/store.js';
import { variablesIn } from '../../../text/variables.js';
import { listed } from '../../../text/wording.js';
import { execSpiders } from '../../definitions/exec-spiders.js';
import { loadProject } from '../../definitions/load-project.js';

const standsAlone = (summary: string | undefined): boolean => summary !== undefined && !isAddition(JSON.parse(summary));

interface AskedStart {
  readonly project: string;
  readonly spiders?: readonly string[] | undefined;
}

/** Why the server cannot start spiders that have only ever been run with `--exec`, or null. */
export async function whyNoCommand(
  workspace: Workspace,
  store: Store,
  { project, spiders }: AskedStart,
): Promise<string | null> {
  // The usual start, of spiders with definitions of their own, need not read the whole project.
  if (spiders?.every((name) => standsAlone(findSpider(store, project, name)?.summary))) return null;
  const loaded = await loadProject(workspace, store, project, {});
  if (loaded.config.command !== undefined) return null;
  const runnable = new Set(
    loaded.catalogue.entries
      .filter(({ facts }, index) => !isAddition(facts) || facts.invalid || loaded.spiders[index]?.command)
      .map(({ name }) => name),
  );
  if (spiders ? spiders.every((name) => runnable.has(name)) : runnable.size > 0) return null;
  const names = execSpiders(store, project, runnable).filter((name) => spiders?.includes(name) ?? true);
  if (names.length === 0) return null;
  return `${listed(names)} ran with --exec, and the server starts only a command that is in a file; put it as "command" in projects/${project}/project.json`;
}

/** Throws unless each spider's definition declares each name. */
export async function requireDeclared(
  workspace: Workspace,
  store: Store,
  { project, spiders }: AskedStart,
  args: Readonly<Record<string, string | number | boolean>>,
): Promise<void> {
  const loaded = await loadProject(workspace, store, project, {});
  const names = spiders ?? loaded.spiders.filter(({ active }) => active).map(({ name }) => name);
  const declarations = names.map((spider) => ({ spider, declared: Object.keys(loaded.inputsOf(spider).args ?? {}) }));
  for (const [name, value] of Object.entries(args)) {
    const lacking = declarations.find(({ declared }) => !declared.includes(name));
    if (lacking) {
      const { spider, declared } = lacking;
      const remedy = declared.length > 0 ? `it has ${listed(declared)}` : 'add "args" to its file on the server';
      throw new UserError(`body.args: ${spider} declares no argument ${quoted(name)}; ${remedy}`);
    }
    if (variablesIn(String(value)).length > 0)
      throw new UserError(
        `body.args: ${name} names a variable, which only a file on the server may do; send the value itself`,
      );
  }
}
