// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a variable is written in project.json
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { sendToChannels } from '../../../src/app/notify/channels.js';
import { failedStartNotification } from '../../../src/app/notify/notification.js';
import { post } from '../../../src/app/notify/post.js';
import { salvageNotify } from '../../../src/app/notify/salvage-notify.js';
import { workspaceAt } from '../../../src/model/workspace.js';
import { checkProject } from '../../../src/spiders/check-project.js';
import { serve } from '../../support/http-server.js';
import { scratch } from '../../support/scratch.js';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

async function faultOf(notify) {
  const what = { notification: failedStartNotification('p', 'no'), ping: { signal: 'success', text: '' } };
  return (await sendToChannels(workspaceAt('.'), notify, what))[0].error;
}

test('a 429 is tried again after its Retry-After', async () => {
  const hook = await serve((_, response) =>
    response.writeHead(hook.requests.length === 1 ? 429 : 204, { 'retry-after': '1' }).end(),
  );
  expect(await faultOf({ webhook: hook.origin })).toBeNull();
  expect(hook.requests[1].at - hook.requests[0].at).toBeGreaterThan(990);
});

test.each([
  ['0', 3],
  ['3600', 1],
])('a webhook that always answers 429 with a Retry-After of %s is tried %i times', async (wait, tries) => {
  const hook = await serve((_, response) => response.writeHead(429, { 'retry-after': wait }).end());
  expect(await faultOf({ webhook: hook.origin })).toContain('answered 429');
  expect(hook.requests).toHaveLength(tries);
});

test('a post that times out is not repeated, since it may have arrived', async () => {
  const hook = await serve(() => {});
  const request = { url: new URL(hook.origin), contentType: 'text/plain', body: '', timeoutMs: 300, mostWaitMs: 9000 };
  expect(await post(request)).toMatchObject({ ok: false, detail: 'no answer in 0.3 s' });
  expect(hook.requests).toHaveLength(1);
});

test.each([
  ['webhook', 'Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 413', '413'],
  ['heartbeat', 'OK (not found)', 'dropped the ping (not found)'],
])('a %s that refuses with status 200 has failed', async (key, body, fault) => {
  const hook = await serve((_, response) => response.end(body));
  expect(await faultOf({ [key]: hook.origin })).toContain(fault);
});

test.each(['http_proxy', 'HTTP_PROXY'])('a webhook goes through %s, unless no_proxy names it', async (variable) => {
  const bodies = [];
  const proxy = await serve(async (request, response) => response.end(void bodies.push(await text(request))));
  const hook = await serve((_, response) => response.end());
  vi.stubEnv(variable, proxy.origin);
  const webhook = `http://me:pw@127.0.0.1:${hook.port}/x?y=1`;
  expect(await faultOf({ webhook, format: 'discord' })).toBeNull();
  expect(proxy.requests).toMatchObject([
    { path: `${hook.origin}/x?y=1`, headers: { authorization: `Basic ${btoa('me:pw')}` } },
  ]);
  expect(JSON.parse(bodies[0]).content).toContain('could not start');

  vi.stubEnv(variable.replace('http', 'no').replace('HTTP', 'NO'), '127.0.0.1');
  expect(await faultOf({ webhook })).toBeNull();
  expect([proxy.requests.length, hook.requests.length]).toEqual([1, 1]);
});

test('an https webhook asks https_proxy for a tunnel, which does not see its path', async () => {
  const [proxy, hook] = [await serve(() => {}), await serve(() => {})];
  const asked = [];
  proxy.server.on('connect', ({ url }, socket) => socket.end('HTTP/1.1 403 No\r\n\r\n', void asked.push(url)));
  vi.stubEnv('https_proxy', proxy.origin);
  const fault = await faultOf({ webhook: `https://127.0.0.1:${hook.port}/s3cret` });
  expect(fault).toContain(`the proxy 127.0.0.1:${proxy.port} answered 403`);
  expect(asked).toEqual([`127.0.0.1:${hook.port}`]);
});

test('a fault names a variable, and never its value', async () => {
  const hook = await serve((request, response) => response.writeHead(404).end(`Cannot POST ${request.url}`));
  expect(await faultOf({ webhook: '${HOOK}' })).toContain('notify.webhook needs the variable HOOK, which is not set');
  vi.stubEnv('HOOK', 's3cret');
  expect(await faultOf({ heartbeat: '${HOOK}' })).toMatch(/^notify.heartbeat is not a web address with HOOK filled in/);
  expect(await faultOf({ webhook: `${hook.origin}/\${HOOK}` })).toBe(
    'the webhook from HOOK answered 404; check its address, which may have been revoked',
  );
  expect(hook.requests[0].path).toBe('/s3cret');
});

test.each([['https://hooks.example/s3cret'], [{ heartbeat: 'hc.example/s3cret' }], [{ webhook: ['https://s3cret'] }]])(
  'a faulty notify is refused without its address (%#)',
  (notify) => {
    expect(() => checkProject({ notify }, 'project.json')).toThrow(/^project.json: notify(?!.*s3cret)/);
  },
);

test.each([
  ['{ "run": { "jobs": "x" }, "notify": { "command": "mail", "on": "never" } }', { command: 'mail' }],
  ['{ "run": { "jobs": 2, }  "notify": { "command": "mail" }, }', { command: 'mail' }],
  ['{ "notify": { "command": "mail a "b" c" } }', {}],
  ['[', {}],
])('what is sound of notify is read from the faulty project.json %s', (json, notify) => {
  expect(salvageNotify(workspaceAt(scratch({ 'projects/p/project.json': json })), 'p')).toEqual(notify);
});
