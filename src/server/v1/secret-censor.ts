import { type SpiderName, storedDefinition } from '../../app/overview/spider-detail.js';
import { secretsIn } from '../../spiders/mask-secrets.js';
import type { ServerContext } from '../server-context.js';

/** A shorter one would be found in all sorts of other text. */
const SHORTEST_SECRET = 8;

/** A definition's secrets come back in its URLs, in its log and in pages that echo a request. This masks them there. */
export async function secretCensor(
  { workspace, store }: ServerContext,
  name: SpiderName,
): Promise<(json: string) => string> {
  const secrets = secretsIn(await storedDefinition(workspace, store, name))
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const mask = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? secrets.reduce((text, secret) => text.replaceAll(secret, '***'), value) : value;
  return (json) =>
    secrets.some((secret) => json.includes(JSON.stringify(secret).slice(1, -1)))
      ? JSON.stringify(JSON.parse(json), mask)
      : json;
}
