import { createHash, createHmac, randomBytes } from 'node:crypto';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { join } from 'node:path';
import { changeJson, changesAfter, cursorOf } from '../../../dataset/feed/read-changes.js';
import { UserError } from '../../../errors/user-error.js';
import { keptSecret } from '../../../machine/kept-secret.js';
import { webUrl } from '../../../text/web-url.js';
import { post } from '../../notify/post.js';
import { faultOfPost } from '../../notify/secret-address.js';
import { BatchFault, type Destination, type DestinationContext, type DestinationSettings } from './destination.js';

/** Under nginx's default limit of 1 MB. */
const MOST_BYTES = 1_000_000;
const KEY_PREFIX = 'whsec_';
const ADVICE_ON_BATCH: Readonly<Record<number, string>> = {
  400: 'see its log for what it refused',
  413: 'lower "batchSize"',
  422: 'see its log for what it refused',
};

/** As the Standard Webhooks specification has it, so that its libraries can check a batch. */
function signature(secret: string, id: string, time: string, body: string): string {
  const key = secret.startsWith(KEY_PREFIX) ? Buffer.from(secret.slice(KEY_PREFIX.length), 'base64') : secret;
  return `v1,${createHmac('sha256', key).update(`${id}.${time}.`).update(body).digest('base64')}`;
}

function checkHeaders(headers: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(headers)) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new UserError(`the header ${JSON.stringify(name)} cannot be sent; keep it to one line of ASCII`);
    }
  }
}

/** Posts every change in order, in signed batches. */
export function httpDestination(settings: DestinationSettings, context: DestinationContext): Destination {
  const { workspace, project, feed } = context;
  const href = webUrl(settings.to);
  if (href === null) throw new UserError('"to" is not a web address; write it like https://app.example/items');
  checkHeaders(settings.headers ?? {});
  const url = new URL(href);
  const place = url.origin + url.pathname;
  const newSecret = (): string => KEY_PREFIX + randomBytes(32).toString('base64');
  const secret = settings.secret ?? keptSecret(join(workspace.dataDir, '.delivery-secret'), newSecret).trim();
  if (secret === '') throw new UserError('the secret is empty; fill it in, or remove it');

  async function send(id: string, body: string): Promise<void> {
    const time = String(Math.floor(Date.now() / 1000));
    const signed = {
      'webhook-id': id,
      'webhook-timestamp': time,
      'webhook-signature': signature(secret, id, time, body),
    };
    const headers = { ...settings.headers, 'idempotency-key': id, ...signed };
    const answer = await post({
      url,
      contentType: 'application/json',
      headers,
      body,
      timeoutMs: 60_000,
      mostWaitMs: 30_000,
    });
    const fault = faultOfPost({ url, name: url.host, hidesHost: false }, answer);
    const advice = answer.ok && ADVICE_ON_BATCH[answer.status];
    if (fault !== null) throw advice ? new BatchFault(`${fault}; ${advice}`) : new UserError(fault);
  }

  return {
    place,
    unit: 'change',
    readsFeed: true,
    nextBatch({ spider, position, round }) {
      const page = changesAfter(feed, [spider], Number(position), {
        changes: settings.batchSize ?? 500,
        bytes: MOST_BYTES,
      });
      // A batch keeps to one commit of the feed, so that a second try has the same changes, whatever has come since.
      const changes = page.filter(({ token }) => token === page[0]?.token);
      const last = changes.at(-1);
      if (!last) return null;
      const identity = JSON.stringify([place, round, position, cursorOf(last)]);
      const id = createHash('sha256').update(identity).digest('hex').slice(0, 32);
      const body = (): string =>
        `{"project":${JSON.stringify(project)},"changes":[${changes.map(changeJson).join(',')}]}`;
      return { position: String(last.number), send: () => send(id, body()).then(() => changes.length) };
    },
  };
}
