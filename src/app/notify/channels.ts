import { errorMessage } from '../../errors/user-error.js';
import type { Notify } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { pipeToCommand } from './command.js';
import { type Ping, pingHeartbeat } from './heartbeat.js';
import type { Notification } from './notification.js';
import { postToWebhook } from './webhook.js';

export interface ChannelResult {
  readonly channel: 'webhook' | 'command' | 'heartbeat';
  readonly ok: boolean;
  readonly error: string | null;
}

/** Sends the notification to the webhook and the command, and the ping to the heartbeat, side by side. Never throws. */
export function sendToChannels(
  workspace: Workspace,
  { webhook, format, command, heartbeat }: Notify,
  { notification, ping }: { readonly notification?: Notification | undefined; readonly ping?: Ping },
): Promise<ChannelResult[]> {
  const results: Promise<ChannelResult>[] = [];
  const add = (channel: ChannelResult['channel'], fault: Promise<string | null>): void => {
    results.push(fault.catch(errorMessage).then((error) => ({ channel, ok: error === null, error })));
  };
  if (notification && webhook) add('webhook', postToWebhook(webhook, format, notification));
  if (notification && command) add('command', pipeToCommand(workspace, command, notification));
  if (ping && heartbeat) add('heartbeat', pingHeartbeat(heartbeat, ping));
  return Promise.all(results);
}

export function reachedSomeone(results: readonly ChannelResult[]): boolean {
  return results.some(({ channel, ok }) => ok && channel !== 'heartbeat');
}

/** One line for each channel that failed. */
export function faultLines(results: readonly ChannelResult[]): string[] {
  return results
    .filter(({ ok }) => !ok)
    .map(({ channel, error }) => `The ${channel === 'heartbeat' ? 'ping' : 'report'} was not sent: ${error}.`);
}
