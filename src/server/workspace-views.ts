import { workspaceStatus } from '../app/operate/view-runs.js';
import { definedProjects } from '../app/report/defined-projects.js';
import { type FleetSnapshot, fleetOverview } from '../app/report/fleet-overview.js';
import { fleetSpiders } from '../app/report/fleet-spiders.js';
import { recordDeadRuns } from '../app/run/record/dead-runs.js';
import type { FleetOverview, FleetQuery } from '../model/fleet-views.js';
import type { WorkspaceStatus } from '../model/run-views.js';
import { withCensoredCauses } from './secret-censor.js';
import type { ServerContext } from './server-context.js';
import { SharedAnswers } from './shared-answers.js';

const MOST_OVERVIEWS = 32;

/** What all viewers of the workspace share. */
export class WorkspaceViews {
  readonly answers: SharedAnswers = new SharedAnswers(() => this.revision());
  readonly #context: ServerContext;
  readonly #overviews = new WeakMap<FleetSnapshot, Map<string, FleetOverview>>();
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

  /** The same object for the same query, until the fleet is read again. */
  async overview(query: FleetQuery): Promise<FleetOverview> {
    const fleet = await this.fleet();
    const known = this.#overviews.get(fleet) ?? new Map<string, FleetOverview>();
    const key = JSON.stringify(query);
    const overview = known.get(key) ?? fleetOverview(fleet, query);
    if (known.size < MOST_OVERVIEWS) this.#overviews.set(fleet, known.set(key, overview));
    return overview;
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
