import { workspaceStatus } from '../app/operate/view-runs.js';
import { definedProjects } from '../app/report/defined-projects.js';
import { type FleetSnapshot, readFleet } from '../app/report/read-fleet.js';
import { recordDeadRuns } from '../app/run/record/dead-runs.js';
import type { WorkspaceStatus } from '../model/run-views.js';
import { withCensoredCauses } from './secret-censor.js';
import type { ServerContext } from './server-context.js';
import { SharedAnswers } from './shared-answers.js';

/** What all viewers of the workspace share. */
export class WorkspaceViews {
  readonly answers: SharedAnswers = new SharedAnswers();
  readonly #context: ServerContext;
  #ownChanges = 0;

  constructor(context: ServerContext) {
    this.#context = context;
  }

  /** Differs once any process has changed the workspace database. */
  revision(): string {
    return `${this.#context.store.pragma('data_version')} ${this.#ownChanges}`;
  }

  /** SQLite does not tell a connection of its own writes. */
  noteChange(): void {
    this.#ownChanges += 1;
    this.answers.clear();
  }

  async status(): Promise<WorkspaceStatus> {
    return withCensoredCauses(this.#context, await workspaceStatus(this.#context.workspace, this.#context.store));
  }

  async fleet(): Promise<FleetSnapshot> {
    const { workspace, store } = this.#context;
    const projects = await this.answers.get('definitions', () => definedProjects(workspace, store));
    return this.answers.get('fleet', async () => {
      recordDeadRuns(workspace, store);
      const fleet = await readFleet(workspace, store, projects, Date.now());
      // Masked before anything searches it, or a search would confirm guesses at a secret.
      const { spiders, causes, hookWarnings } = fleet;
      return { ...fleet, ...(await withCensoredCauses(this.#context, { spiders, causes, hookWarnings })) };
    });
  }
}
