// A webhook's or heartbeat's address is its secret, so no message holds more of it than the host.
import { UserError } from '../../errors/user-error.js';
import { MASK } from '../../text/printable.js';
import { variablesIn, withVariables } from '../../text/variables.js';
import { webUrl } from '../../text/web-url.js';
import type { PostAnswer } from './post.js';

export interface SecretAddress {
  readonly url: URL;
  /** What messages call it. */
  readonly name: string;
  /** The host too is kept out of messages, because it may come from a variable. */
  readonly hidesHost: boolean;
}

export function secretAddress(key: 'webhook' | 'heartbeat', written: string): SecretAddress {
  const variables = variablesIn(written).join(', ');
  const href = webUrl(withVariables(written, process.env, `notify.${key}`));
  if (href === null) {
    throw new UserError(`notify.${key} is not a web address with ${variables} filled in; start it with https://`);
  }
  const url = new URL(href);
  return {
    url,
    name: variables ? `the ${key} from ${variables}` : `the ${key} at ${url.host}`,
    hidesHost: !!variables,
  };
}

function adviceOn(status: number): string {
  if (status >= 300 && status < 400) return ', a redirect; give the address that it leads to';
  if ([401, 403, 404, 410].includes(status)) return '; check its address, which may have been revoked';
  return status === 429 ? ', too many requests' : '';
}

/** Why a post failed, or null. The answer's body is left out, since it may repeat the address. */
export function faultOfPost({ url, name, hidesHost }: SecretAddress, answer: PostAnswer): string | null {
  if (!answer.ok) return `${name} failed: ${hidesHost ? answer.detail.replaceAll(url.hostname, MASK) : answer.detail}`;
  const { status } = answer;
  return status >= 200 && status < 300 ? null : `${name} answered ${status}${adviceOn(status)}`;
}
