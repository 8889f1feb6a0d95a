import type { NotifyFormat } from '../../model/project.js';
import { formatOfAddress, PAYLOADS, payloadForAddress } from './formats.js';
import type { Notification } from './notification.js';
import { post } from './post.js';
import { faultOfPost, secretAddress } from './secret-address.js';

const LIMITS = { timeoutMs: 10_000, mostWaitMs: 60_000 };
/** A Teams connector answers 200, and tells of a refusal in the body. */
const TEAMS_REFUSAL = /Teams endpoint returned HTTP error (\d+)/;

/** Returns why it failed, or null. */
export async function postToWebhook(
  webhook: string,
  chosen: NotifyFormat | undefined,
  notification: Notification,
): Promise<string | null> {
  const address = secretAddress('webhook', webhook);
  const { url } = address;
  const format = chosen ?? formatOfAddress(url);
  // With /slack at its end, a Discord webhook would want Slack's payload.
  if (format === 'discord' && !chosen) url.pathname = url.pathname.replace(/\/slack\/?$/, '');
  const body = JSON.stringify(chosen ? PAYLOADS[chosen](notification) : payloadForAddress(url, notification));
  const answer = await post({ url, contentType: 'application/json', body, ...LIMITS });
  if (!answer.ok) return faultOfPost(address, answer);
  const status = Number(TEAMS_REFUSAL.exec(answer.text)?.[1] ?? answer.status);
  const fault = faultOfPost(address, { ...answer, status });
  return status === 400 ? `${fault} to the format ${format}; check notify.format` : fault;
}
