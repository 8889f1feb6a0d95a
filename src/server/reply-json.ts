import { maskSecrets } from '../spiders/mask-secrets.js';

/** A job's cause is often its last line of output, which may quote a URL or a header. */
export function replyJson(reply: unknown): string {
  return JSON.stringify(reply, (key, value) => (key === 'detail' || key === 'failure' ? maskSecrets(value) : value));
}
