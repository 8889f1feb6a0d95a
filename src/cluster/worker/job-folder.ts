import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { datasetFile } from '../../dataset/open-dataset.js';
import { removeSnapshot, saveSnapshot } from '../../dataset/snapshot.js';
import { renderCommand } from '../../fleet/command-template.js';
import type { FleetJob } from '../../fleet/launcher.js';
import type { CrawlOrder } from '../../model/crawl-messages.js';
import type { Workspace } from '../../model/workspace.js';
import { downloadFile, type JobChannel, uploadFile } from '../database/chunked-files.js';
import { type Assignment, type ChunkedFile, continuing, SUBMITTED_FILE } from '../messages.js';

/** One job's scratch folder on a worker: the spider's state comes in, and its state or its output goes out. */
export class JobFolder {
  readonly job: FleetJob;
  readonly #path: string;
  #assignment: Assignment;

  constructor(assignment: Assignment, path: string) {
    const { project, spider, work, cloudflare, incremental, timeoutSeconds, memory, variables, scrapy } = assignment;
    const template = 'template' in work ? work.template : null;
    this.#assignment = assignment;
    this.#path = path;
    this.job = {
      ...{ spider, template, cloudflare, incremental, timeoutSeconds, memory, variables, scrapy },
      command: template === null ? null : renderCommand(template, { spider, project, output: this.#outputFile }),
      writesOutput: template?.includes('{output}') ?? false,
      // The submitter has decided when it runs.
      ...{ seq: 0, loggedCommand: '', hosts: [], lastSeconds: null, after: [], priority: 0 },
      ...{ failedLastTime: false, timesLeftOut: 0, continues: false },
    };
  }

  /** Whether a checkpoint is of use to another worker. */
  get isResumable(): boolean {
    const { work } = this.#assignment;
    return 'limit' in work && work.limit === null;
  }

  async setUp(channel: JobChannel, state: ChunkedFile | null): Promise<void> {
    if (this.job.writesOutput) mkdirSync(this.#path, { recursive: true });
    if (!state || !this.isResumable) return;
    await downloadFile(channel, state, datasetFile(this.#path));
    if (state.name !== SUBMITTED_FILE) this.#assignment = continuing(this.#assignment);
  }

  order(workspace: Workspace): CrawlOrder {
    const { project, run, work } = this.#assignment;
    if ('template' in work) throw new TypeError('a command has no crawl order');
    // The submitter's path means nothing here, and would let a job choose a program without --allow-exec.
    const { CHROMIUM_PATH: _theirs, ...settings } = work.definition.settings ?? {};
    const definition = { ...work.definition, settings };
    return { workspace, project, run, definition, fresh: work.fresh, limit: work.limit, workerFolder: this.#path };
  }

  /** Null if the job has made nothing. Safe while a crawler runs. */
  async send(channel: JobChannel, name: string): Promise<ChunkedFile | null> {
    if (this.job.command !== null)
      return existsSync(this.#outputFile) ? uploadFile(channel, name, this.#outputFile) : null;
    if (!existsSync(datasetFile(this.#path))) return null;
    const snapshot = join(this.#path, 'snapshot.db');
    try {
      await saveSnapshot(this.#path, snapshot);
      return await uploadFile(channel, name, snapshot);
    } finally {
      removeSnapshot(snapshot);
    }
  }

  /** 0 if the folder cannot be read. */
  bytes(): number {
    try {
      return readdirSync(this.#path).reduce((sum, name) => sum + statSync(join(this.#path, name)).size, 0);
    } catch {
      return 0;
    }
  }

  clear(): void {
    try {
      rmSync(this.#path, { recursive: true, force: true });
    } catch {
      // A failing disk must not end the worker. The folder goes when the worker leaves, or at its next start.
    }
  }

  get #outputFile(): string {
    return join(this.#path, 'output.jsonl');
  }
}
