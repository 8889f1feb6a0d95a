import { recordDeadRuns } from '../app/dead-runs.js';
import { workspaceStatus } from '../app/operate/view-runs.js';
import { definedProjects } from '../app/overview/defined-projects.js';
import type { FleetSnapshot } from '../app/overview/fleet-overview.js';
import { fleetSpiders } from '../app/overview/fleet-spiders.js';
import type { WorkspaceStatus } from '../model/run-views.js';
import type { ServerContext } from './server-context.js';
import { SharedAnswers } from './shared-answers.js';

/** What all viewers of the workspace share. */
export class WorkspaceViews {
  readonly answers: SharedAnswers = new SharedAnswers(() => this.revision());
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

  status(): Promise<WorkspaceStatus> {
    return workspaceStatus(this.#context.workspace, this.#context.store);
  }

  async fleet(): Promise<FleetSnapshot> {
    const { workspace, store } = this.#context;
    const projects = await this.answers.get('definitions', () => definedProjects(workspace, store));
    return this.answers.get('fleet', async () => {
      recordDeadRuns(workspace, store);
      return { projects, spiders: await fleetSpiders(store, projects, Date.now()) };
    });
  }
}
