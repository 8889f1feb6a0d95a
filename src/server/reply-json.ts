import { maskSecrets } from '../spiders/mask-secrets.js';

/** An item may have a `message` or a `cause` of its own, so ours are known by what stands beside them. */
function quotesOutput(key: string, holder: object): boolean {
  if (key === 'message') return 'check' in holder;
  if (key === 'cause') return 'spiders' in holder || 'since' in holder;
  return key === 'detail' || key === 'failure';
}

/** The cause of a failure, a warning or an outage is often a last line of output, which may quote a URL or a header. */
export function replyJson(reply: unknown): string {
  return JSON.stringify(reply, function (this: object, key: string, value: unknown): unknown {
    return quotesOutput(key, this) ? maskSecrets(value) : value;
  });
}
