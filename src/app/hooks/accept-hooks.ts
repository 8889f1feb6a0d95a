import { readFileSync, statSync } from 'node:fs';
import { DEFAULT_SETTINGS, stopPolicyOf } from '../../fleet/policy/run-settings.js';
import { ProcessKeeper } from '../../machine/processes/process-keeper.js';
import type { HooksConfig } from '../../model/hooks.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Acceptance } from '../../model/routes/spider-routes.js';
import { projectFile, runtimeDir, type Workspace } from '../../model/workspace.js';
import { addHook, newHook } from '../../store/hook-records.js';
import { recountRun } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow } from '../../store/tables.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { HookQueue } from './hook-queue.js';
import { withHookResult } from './hook-results.js';

/** The `afterSpider` hooks of the crawls that one `accept` publishes. If we die first, the next run has them. */
export class AcceptHooks {
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #project: string;
  readonly #config: HooksConfig;
  readonly #keeper: ProcessKeeper;
  readonly #owed: HookRow[] = [];
  readonly #ended = new Map<string | null, HookRow>();

  /** Null for a project without the hook. */
  static async open(workspace: Workspace, store: Store, project: string): Promise<AcceptHooks | null> {
    const { hooks } = await readProjectConfig(workspace, project).then(
      ({ config }) => config,
      (error): ProjectConfig => {
        // A fault of project.json stands in the way only if a hook would be passed over.
        const file = projectFile(workspace, project);
        if (statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes('afterSpider'))
          throw error;
        return {};
      },
    );
    return hooks?.afterSpider === undefined ? null : new AcceptHooks(workspace, store, project, hooks);
  }

  private constructor(workspace: Workspace, store: Store, project: string, config: HooksConfig) {
    this.#workspace = workspace;
    this.#store = store;
    this.#project = project;
    this.#config = config;
    this.#keeper = new ProcessKeeper(runtimeDir(workspace), stopPolicyOf(DEFAULT_SETTINGS));
  }

  /** Call in the transaction that records the acceptance. `run` made the crawl. */
  owe(run: string, { spider, items, output }: Pick<Acceptance, 'spider' | 'items' | 'output'>): void {
    const owner = { id: run, project: this.#project, supervisor: this.#keeper.supervisor };
    const hook = newHook(owner, 'afterSpider', { spider, outcome: 'ok', reason: null, items, output });
    addHook(this.#store, hook);
    recountRun(this.#store, run);
    this.#owed.push(hook);
  }

  /** Call once, with no spider claimed, since a hook may well call crawlctl. */
  async run(): Promise<void> {
    const [workspace, keeper] = [this.#workspace, this.#keeper];
    const setting = { workspace, keeper, config: this.#config };
    const queue = new HookQueue({ ...setting, logFault(): void {} }, this.#store);
    await Promise.all(this.#owed.map(async (hook) => this.#ended.set(hook.spider, await queue.run(hook))));
    await keeper.close();
  }

  /** With its hook as that stands now. */
  complete(accepted: Acceptance): Acceptance {
    if (!this.#owed.some(({ spider }) => spider === accepted.spider)) return accepted;
    const ended = this.#ended.get(accepted.spider);
    if (!ended) return { ...accepted, hook: 'running' };
    return { ...accepted, hook: ended.state, standing: withHookResult(accepted.standing, ended) };
  }
}
