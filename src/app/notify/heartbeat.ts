import { printable } from '../../text/printable.js';
import { shortened } from '../../text/wording.js';
import { post } from './post.js';
import { faultOfPost, secretAddress } from './secret-address.js';

const LIMITS = { timeoutMs: 5000, mostWaitMs: 5000 };
const LONGEST_BODY = 1000;
/** healthchecks.io answers 200 to a ping that it drops. */
const DROPPED = /^OK \((not found|rate limited)\)/;

export interface Ping {
  /** `log` is recorded, and leaves the check's state alone. */
  readonly signal: 'start' | 'success' | 'fail' | 'log';
  readonly text: string;
  /** A UUID that pairs a run's end with its start, when runs overlap. */
  readonly rid?: string;
}

export function pingUrl(base: URL, { signal, rid }: Omit<Ping, 'text'>): URL {
  const url = new URL(base);
  if (signal !== 'success') url.pathname = `${url.pathname.replace(/\/+$/, '')}/${signal}`;
  // Not searchParams, which would encode the rest of the query anew.
  if (rid) url.search += `${url.search ? '&' : ''}rid=${rid}`;
  return url;
}

/** Returns why it failed, or null. */
export async function pingHeartbeat(heartbeat: string, ping: Ping): Promise<string | null> {
  const address = secretAddress('heartbeat', heartbeat);
  const body = shortened(printable(ping.text), LONGEST_BODY);
  const answer = await post({
    url: pingUrl(address.url, ping),
    contentType: 'text/plain; charset=utf-8',
    body,
    ...LIMITS,
  });
  const dropped = answer.ok && DROPPED.exec(answer.text)?.[1];
  return dropped ? `${address.name} dropped the ping (${dropped})` : faultOfPost(address, answer);
}
