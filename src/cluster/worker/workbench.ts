import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { datasetFile } from '../../dataset/open-dataset.js';
import { removeSnapshot, saveSnapshot } from '../../dataset/snapshot.js';
import { renderCommand } from '../../fleet/command-template.js';
import type { FleetJob } from '../../fleet/launcher.js';
import type { CrawlOrder } from '../../model/crawl-messages.js';
import type { Workspace } from '../../model/workspace.js';
import { fetchParcel, type Route, sendParcel } from '../database/parcels.js';
import { type Assignment, continuing, type Parcel, SUBMITTED_PARCEL } from '../messages.js';

/** One job's scratch folder on a worker: the spider's state comes in, and its state or its output goes out. */
export class Workbench {
  readonly job: FleetJob;
  readonly #folder: string;
  #assignment: Assignment;

  constructor(assignment: Assignment, folder: string) {
    const { project, spider, work, cloudflare, incremental, timeoutSeconds, memory } = assignment;
    const template = 'template' in work ? work.template : null;
    this.#assignment = assignment;
    this.#folder = folder;
    this.job = {
      ...{ spider, template, cloudflare, incremental, timeoutSeconds, memory },
      command: template === null ? null : renderCommand(template, { spider, project, output: this.#outputFile }),
      writesOutput: template?.includes('{output}') ?? false,
      ...{ seq: 0, loggedCommand: '', hosts: [], lastSeconds: null },
    };
  }

  /** Whether a checkpoint is of use to another worker. */
  get isResumable(): boolean {
    const { work } = this.#assignment;
    return 'limit' in work && work.limit === null;
  }

  async setUp(route: Route, parcel: Parcel | null): Promise<void> {
    if (this.job.writesOutput) mkdirSync(this.#folder, { recursive: true });
    if (!parcel || !this.isResumable) return;
    await fetchParcel(route, parcel, datasetFile(this.#folder));
    if (parcel.name !== SUBMITTED_PARCEL) this.#assignment = continuing(this.#assignment);
  }

  order(workspace: Workspace): CrawlOrder {
    const { project, run, work } = this.#assignment;
    if ('template' in work) throw new TypeError('a command has no crawl order');
    // The submitter's path means nothing here, and would let a job choose a program without --allow-exec.
    const { CHROMIUM_PATH: _theirs, ...settings } = work.definition.settings ?? {};
    const definition = { ...work.definition, settings };
    return { workspace, project, run, definition, fresh: work.fresh, limit: work.limit, workerFolder: this.#folder };
  }

  /** Null if the job has made nothing. Safe while a crawler runs. */
  async send(route: Route, name: string): Promise<Parcel | null> {
    if (this.job.command !== null)
      return existsSync(this.#outputFile) ? sendParcel(route, name, this.#outputFile) : null;
    if (!existsSync(datasetFile(this.#folder))) return null;
    const snapshot = join(this.#folder, 'snapshot.db');
    try {
      await saveSnapshot(this.#folder, snapshot);
      return await sendParcel(route, name, snapshot);
    } finally {
      removeSnapshot(snapshot);
    }
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  get #outputFile(): string {
    return join(this.#folder, 'output.jsonl');
  }
}
