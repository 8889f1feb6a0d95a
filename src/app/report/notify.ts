import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { basicAuthorization } from '../../crawl/fetch/request-headers.js';
import { OWN_USER_AGENT } from '../../crawl/fetch/user-agent.js';
import { errorCode, errorMessage } from '../../errors/user-error.js';
import { runShortCommand } from '../../machine/processes/short-command.js';
import type { ProjectReport } from '../../model/fleet-report.js';
import type { Notify, SpiderSummary } from '../../model/project.js';
import type { RunReport } from '../../model/runs.js';
import { runLogDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { printable } from '../../text/printable.js';
import { withoutLogin } from '../../text/web-url.js';
import { headlineOf, reportLines } from './report-text.js';
import { isWorthSending, newsOfRun } from './run-news.js';

const WEBHOOK_TIMEOUT_MS = 10_000;
const COMMAND_TIMEOUT_MS = 30_000;
const MOST_LISTED = 25;

type Notification = ProjectReport & Pick<RunReport, 'run' | 'status' | 'exitStatus' | 'errors'> & { text: string };

/** Returns what went wrong, one line for each channel that failed. */
export async function notifyOfRun(
  workspace: Workspace,
  store: Store,
  notify: Notify,
  spiders: readonly SpiderSummary[],
  run: RunReport,
): Promise<string[]> {
  const { report, markTold } = newsOfRun(store, spiders, run);
  if (!isWorthSending(notify.on, report, run)) return [];
  const { status, exitStatus, errors } = run;
  const lines = [...reportLines(report, MOST_LISTED), '', `Run ${run.run} ${status}.`, ...errors];
  const notification = { ...report, run: run.run, status, exitStatus, errors, text: lines.map(printable).join('\n') };
  const faults = await Promise.all([
    notify.webhook === undefined ? null : post(notify.webhook, notification),
    notify.command === undefined ? null : pipe(notify.command, notification, workspace),
  ]);
  const failed = faults.filter((fault) => fault !== null);
  if (failed.length < [notify.webhook, notify.command].filter(Boolean).length) markTold();
  return failed;
}

/** A webhook's address is its secret, so a fault names only the host. */
async function post(address: string, notification: Notification): Promise<string | null> {
  const url = new URL(address);
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    'user-agent': OWN_USER_AGENT,
  };
  const authorization = basicAuthorization(url);
  if (authorization !== undefined) headers.authorization = authorization;
  // Chat services read <…> as a mention or a link, and part of this text comes from sites.
  const body = JSON.stringify({ ...notification, text: notification.text.replaceAll('<', '‹').replaceAll('>', '›') });
  try {
    const signal = AbortSignal.timeout(WEBHOOK_TIMEOUT_MS);
    const response = await fetch(withoutLogin(url.href), { method: 'POST', headers, body, signal, redirect: 'manual' });
    await response.body?.cancel();
    return response.ok ? null : `the webhook at ${url.host} answered ${response.status}`;
  } catch (error) {
    return `the webhook at ${url.host} failed (${errorCode((error as Error).cause) ?? errorMessage(error)})`;
  }
}

/** The text goes to standard input and the rest through the environment, so none of it meets the shell. */
async function pipe(line: string, notification: Notification, workspace: Workspace): Promise<string | null> {
  const file = join(runLogDir(workspace, notification.project, notification.run), 'report.json');
  const env = { PARALLEL_CRAWL_SUBJECT: headlineOf(notification), PARALLEL_CRAWL_REPORT: file };
  try {
    writeFileSync(file, JSON.stringify(notification));
  } catch {
    // A full disk is just what the text must tell of.
  }
  const input = `${notification.text}\n`;
  const { exitCode, lastErrorLine } = await runShortCommand({
    line,
    cwd: workspace.home,
    env,
    input,
    timeoutMs: COMMAND_TIMEOUT_MS,
  });
  if (exitCode === 0) return null;
  const how = exitCode === null ? 'was killed' : `exited ${exitCode}`;
  return `the notify command ${how}${lastErrorLine ? ` (${lastErrorLine})` : ''}`;
}
