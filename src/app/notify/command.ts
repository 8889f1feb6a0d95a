import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runShortCommand } from '../../machine/processes/short-command.js';
import { runLogDir, type Workspace } from '../../model/workspace.js';
import { type Notification, textOf } from './notification.js';

const TIMEOUT_MS = 30_000;

/**
 * Returns why it failed, or null. The text goes to standard input and the rest through the environment, so none of it
 * meets the shell.
 */
export async function pipeToCommand(
  workspace: Workspace,
  line: string,
  notification: Notification,
): Promise<string | null> {
  const { project, run } = notification.facts;
  const text = textOf(notification);
  const file =
    run === null
      ? join(tmpdir(), `parallel-crawl-${randomUUID()}.json`)
      : join(runLogDir(workspace, project, run), 'report.json');
  try {
    writeFileSync(file, JSON.stringify({ ...notification.facts, text }), run === null ? { mode: 0o600 } : {});
  } catch {
    // A full disk is just what the text must tell of.
  }
  const { exitCode, lastErrorLine } = await runShortCommand({
    line,
    cwd: workspace.home,
    env: { PARALLEL_CRAWL_SUBJECT: text.split('\n', 1)[0] ?? '', PARALLEL_CRAWL_REPORT: file },
    input: `${text}\n`,
    timeoutMs: TIMEOUT_MS,
  });
  if (run === null) rmSync(file, { force: true });
  if (exitCode === 0) return null;
  const how = exitCode === null ? 'was killed' : `exited ${exitCode}`;
  return `the notify command ${how}${lastErrorLine ? ` (${lastErrorLine})` : ''}`;
}
