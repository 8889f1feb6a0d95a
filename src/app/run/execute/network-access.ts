import { statSync } from 'node:fs';
import type { FleetJob } from '../../../fleet/launcher.js';
import type { NetworkAccess } from '../../../fleet/supervisor-plan.js';
import type { Workspace } from '../../../model/workspace.js';
import { isNetworkFault } from '../../../text/network-faults.js';
import { printable, withoutPasswords } from '../../../text/printable.js';
import type { RunPlan } from '../plan/plan-run.js';
import type { JobData } from './job-data.js';
import type { Placement } from './placement.js';

const PROBE_TIMEOUT_MS = 30_000;
const PAGE_TIMEOUT_SECONDS = 20;
/** The shell's codes for a command that is missing or cannot be run. */
const UNRUNNABLE: readonly (number | null)[] = [126, 127];

/** How a run finds out whether its own network is up. */
export function networkAccess(
  workspace: Workspace,
  plan: RunPlan,
  { data, placement, warn }: { data: JobData; placement: Placement; warn(message: string): void },
): NetworkAccess {
  const { probe: line } = plan.fleet.settings;

  async function runProbe(signal: AbortSignal): Promise<boolean | null> {
    const { runShortCommand } = await import('../../../machine/processes/short-command.js');
    const command = { line: line ?? '', cwd: workspace.home, timeoutMs: PROBE_TIMEOUT_MS, signal };
    const { exitCode, lastErrorLine } = await runShortCommand(command);
    if (!UNRUNNABLE.includes(exitCode)) return exitCode === 0;
    warn(
      `--probe cannot be run (${printable(withoutPasswords(lastErrorLine))}), so the spiders are tried in its place.`,
    );
    return null;
  }

  /** As `crawlctl test` would: by the spider's own proxy and robots.txt, and storing nothing. */
  async function isAnswered({ spider }: FleetJob, signal: AbortSignal): Promise<boolean> {
    const { probe } = await import('../../inspect/probe.js');
    const own = await plan.source.loaded.definitionOf(spider);
    const [url] = own.start_urls ?? [];
    if (url === undefined) return true;
    const definition = { ...own, settings: { ...own.settings, DOWNLOAD_TIMEOUT: PAGE_TIMEOUT_SECONDS } };
    const { response, errors } = await probe({ task: 'test', definition, url }, signal);
    return !(response ? [`HTTP ${response.status}`] : errors).some(isNetworkFault);
  }

  /** A check that breaks is no sign of an outage. */
  async function answers(jobs: readonly FleetJob[], signal: AbortSignal): Promise<boolean> {
    for (const job of jobs) if (await isAnswered(job, signal).catch(() => true)) return true;
    return false;
  }

  return {
    runProbe: line?.trim() ? (signal) => runProbe(signal).catch(() => null) : undefined,
    // What this machine can reach says nothing of its workers.
    answers: plan.cluster ? undefined : answers,
    wroteNothing: (job) =>
      job.writesOutput && !job.incremental && !statSync(data.placeOf(job).file, { throwIfNoEntry: false })?.size,
    discard: ({ spider }) => placement.discard?.(spider),
  };
}
