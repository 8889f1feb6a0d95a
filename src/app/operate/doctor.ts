import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { datasetFile } from '../../dataset/open-dataset.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import { DEFAULT_BUDGET, sizeFleet } from '../../fleet/policy/budget.js';
import { parseSettings } from '../../fleet/policy/run-settings.js';
import { chromiumInstallCommand, findChromium } from '../../machine/chromium.js';
import { runShortCommand } from '../../machine/processes/short-command.js';
import { MachineGauge } from '../../machine/resources/machine-gauge.js';
import { refuseDamaged } from '../../machine/sqlite-file.js';
import { faultOfSpider, type SpiderSummary } from '../../model/project.js';
import { MB } from '../../model/units.js';
import { databaseFile, type Workspace } from '../../model/workspace.js';
import { openStoreIfPresent } from '../../store/open-store.js';
import type { Store } from '../../store/store.js';
import { counted, grouped, listed } from '../../text/wording.js';
import { knownProjects } from '../definitions/known-projects.js';
import { type LoadedProject, loadProject } from '../definitions/load-project.js';
import { foldersIn } from '../workspace/named-folders.js';
import { retentionFromEnvironment } from './prune.js';

const CRON_PATH = '/usr/bin:/bin';
const LOW_DISK_MB = 1024;
const FULL_DISK_MB = 50;
const LOOK_UP_MS = 10_000;

export interface Finding {
  readonly check: string;
  readonly status: 'ok' | 'warning' | 'problem';
  readonly detail: string;
}

type Result = Omit<Finding, 'check'>;

const ok = (detail: string): Result => ({ status: 'ok', detail });
const warning = (detail: string): Result => ({ status: 'warning', detail });
const problem = (detail: string): Result => ({ status: 'problem', detail });

/** Checks what a night's run depends on. A check that throws is a finding too, and stops no other. */
export async function examine(workspace: Workspace): Promise<Finding[]> {
  const findings: Finding[] = [];
  const check = async (name: string, look: () => Result | Promise<Result>): Promise<void> => {
    try {
      findings.push({ check: name, ...(await look()) });
    } catch (error) {
      findings.push({ check: name, ...problem(errorMessage(explainStorageFault(error, workspace.home))) });
    }
  };
  await check('node', checkNode);
  await check('machine', checkMachine);
  await check('data folder', () => checkFolder(workspace.dataDir));
  await check('log folder', () => checkFolder(workspace.logDir));
  await check('retention', checkRetention);

  let store = undefined as Store | undefined;
  await check('database', () => {
    store = openStoreIfPresent(workspace);
    return checkDatabase(databaseFile(workspace), store);
  });
  let browserSpiders = 0;
  if (store) {
    const opened = store;
    for (const project of await knownProjects(workspace, opened, {})) {
      let active: SpiderSummary[] = [];
      await check(`project ${project}`, async () => {
        const loaded = await loadProject(workspace, opened, project, { maxAgeMs: 0 });
        active = loaded.spiders.filter((spider) => spider.active);
        return checkProject(project, loaded, active);
      });
      browserSpiders += active.filter(({ cloudflare, command }) => cloudflare && command === null).length;
      const programs = spidersByProgram(active);
      if (programs.size > 0) await check(`commands of ${project}`, () => checkPrograms(workspace, programs));
    }
    opened.close();
  }
  await check('spider data', () => checkDatasets(workspace));
  await check('chromium', () => checkChromium(browserSpiders));
  return findings;
}

function checkNode(): Result {
  if (which.sync('node', { path: CRON_PATH, nothrow: true })) return ok(process.version);
  return warning(
    `cron will not find node; put PATH=${dirname(process.execPath)}:${CRON_PATH} at the top of the crontab`,
  );
}

async function checkMachine(): Promise<Result> {
  const gauge = new MachineGauge();
  const machine = { cores: gauge.cores, availableMb: (await gauge.memory()).availableMb };
  const { jobs, memoryJobs } = sizeFleet({ regular: 1, cloudflare: 0 }, machine, DEFAULT_BUDGET, { kind: 'formula' });
  const size = `${counted(machine.cores, 'core')} and ${grouped(machine.availableMb)} MB available: ${jobs} regular spiders at once by default`;
  return memoryJobs < jobs ? warning(`${size}, though memory is short for that; starts will wait`) : ok(size);
}

function checkFolder(folder: string): Result {
  let existing = folder;
  while (!existsSync(existing)) existing = dirname(existing);
  accessSync(`${existing}/`, constants.W_OK);
  const { bavail, bsize } = statfsSync(existing);
  const freeMb = Math.floor((bavail * bsize) / MB);
  const detail = `${folder}, ${grouped(freeMb)} MB free`;
  if (freeMb >= LOW_DISK_MB) return ok(detail);
  return (freeMb < FULL_DISK_MB ? problem : warning)(`${detail}; free some space, for example with crawlctl prune`);
}

function checkRetention(): Result {
  const { logSeconds, historySeconds } = retentionFromEnvironment();
  const days = (seconds: number): string =>
    Number.isFinite(seconds) ? `for ${counted(Math.ceil(seconds / 86_400), 'day')}` : 'forever';
  return ok(`logs are kept ${days(logSeconds)}, and history ${days(historySeconds)}`);
}

function checkDatabase(file: string, store: Store): Result {
  if (!existsSync(file)) return ok('none yet; the first run makes it');
  const integrity = store.pragma('quick_check(1)');
  return integrity === 'ok'
    ? ok(`${file} is sound`)
    : problem(`${file} is damaged (${integrity}); restore it from a backup`);
}

function checkDatasets({ dataDir }: Workspace): Result {
  const folders = foldersIn(dataDir).flatMap((project) =>
    foldersIn(join(dataDir, project)).map((spider) => join(dataDir, project, spider)),
  );
  const faults = folders.flatMap((folder) => {
    try {
      readDataset(folder, refuseDamaged);
      return [];
    } catch (error) {
      return errorMessage(explainStorageFault(error, datasetFile(folder)));
    }
  });
  return faults.length > 0 ? problem(listed(faults, 5)) : ok(`sound, for ${counted(folders.length, 'spider')}`);
}

function checkProject(project: string, { config, warnings }: LoadedProject, active: readonly SpiderSummary[]): Result {
  parseSettings(config.run ?? {}, (key) => `projects/${project}/project.json: run.${key}`);
  const faults = active.flatMap((spider) => faultOfSpider(spider) ?? []);
  if (faults.length > 1) return problem(`${faults[0]}; crawlctl list ${project} shows ${faults.length - 1} more`);
  if (faults[0]) return problem(faults[0]);
  return warnings[0] ? warning(warnings[0]) : ok(counted(active.length, 'active spider'));
}

/** Only where a command's first word is plain, with no placeholder, variable or quote in it. */
function spidersByProgram(spiders: readonly SpiderSummary[]): Map<string, string[]> {
  const programs = new Map<string, string[]>();
  // Scrapy has answered for its own spiders, perhaps from .venv.
  for (const { name, command } of spiders.filter(({ scrapy }) => !scrapy)) {
    const program = /^\s*([\w./][\w./+-]*)(?:\s|$)/.exec(command ?? '')?.[1];
    if (!program) continue;
    const names = programs.get(program) ?? [];
    names.push(name);
    programs.set(program, names);
  }
  return programs;
}

/** A warning only, since the PATH of a crontab may well have what this one lacks. */
async function checkPrograms({ home }: Workspace, programs: ReadonlyMap<string, string[]>): Promise<Result> {
  const missing: string[] = [];
  for (const [program, spiders] of programs) {
    const { exitCode } = await runShortCommand({ line: `command -v ${program}`, cwd: home, timeoutMs: LOOK_UP_MS });
    if (exitCode !== 0) missing.push(`${program}, which runs ${listed(spiders, 3)}, is not found`);
  }
  if (missing.length > 0) return warning(`${listed(missing, 3)}; correct the command or PATH`);
  return ok(`found ${listed([...programs.keys()])}`);
}

function checkChromium(browserSpiders: number): Result {
  const path = findChromium();
  if (path !== null) return ok(path);
  if (browserSpiders === 0) return ok('not found, and no spider needs it');
  return warning(
    `not found, so ${counted(browserSpiders, 'spider')} will fail; install it with ${chromiumInstallCommand()}`,
  );
}
