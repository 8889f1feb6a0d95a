import { expect, test } from 'vitest';
import { secretsOf } from '../../src/crawl/fetch/secret-texts.js';
import { withoutSecretParts } from '../../src/text/secret-parts.js';
import { article } from '../app/batches/page-site.js';
import { fleet } from '../support/fleet.js';
import { serve as serveSite } from '../support/http-server.js';
import { serve } from '../support/server.js';

test('no route returns a secret that a page echoes or a command prints', async () => {
  const site = await serveSite(({ url, headers }, response) => {
    const echo = `${headers['x-entry']} ${headers['x-api-key']}`;
    response.writeHead(url === '/robots.txt' ? 404 : 200, { 'content-type': 'text/html' });
    response.end(`${article(`Otters ${echo}`, `An otter sent ${echo}.`)}<a href="/a/1">more</a>`);
  });
  const { home, run } = fleet({
    'projects/p/project.json': {
      settings: { DEFAULT_REQUEST_HEADERS: { 'X-Api-Key': 'sesame-of-the-project' } },
      hooks: { afterSpider: 'sh leak', afterRun: 'sh leak' },
    },
    // No definition holds this secret, and three spiders share it as their cause.
    leak: 'echo "no answer from /in?token=sesame-of-a-script" >&2; exit 3',
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`projects/p/spiders/${name}.json`, { command: 'sh leak' }])),
    'projects/p/spiders/own.json': {
      start_urls: [`${site.origin}/?token=sesame-in-the-url`],
      rules: [{ allow: ['/a/'], callback: 'parse_article' }],
      settings: { DOWNLOAD_DELAY: 0, DEFAULT_REQUEST_HEADERS: { 'X-Entry': 'sesame-of-the-spider' } },
    },
    'projects/p/spiders/heir.json': {
      start_urls: [`${site.origin}/`],
      rules: [{ allow: ['/a/'], callback: 'parse_article' }],
      settings: { DOWNLOAD_DELAY: 0 },
    },
    'projects/p/spiders/loud.json': { command: 'TOKEN=sesame-of-the-command; echo "$TOKEN is wrong" >&2; exit 1' },
  });
  const [server, ran] = await Promise.all([serve(home), run(['p', '--json', '--halt', 'never'])]);
  const replies = {
    search: server.post('/api/v1/search', { query: 'otter' }),
    test: server.post('/api/1/crawlers/p:own/test', { url: `${site.origin}/a/1` }),
    config: server.get('/api/1/crawlers/p:own?withConfig=true'),
    spider: server.get('/api/v1/projects/p/spiders/own'),
    inspect: server.get('/api/v1/projects/p/spiders/own/inspect?url=/a/1'),
    fleet: server.get('/api/v1/fleet'),
    report: server.get('/api/v1/report'),
    run: server.get(`/api/v1/runs/${JSON.parse(ran.stdout).run}`),
  };
  for (const [route, reply] of Object.entries(replies)) {
    const text = JSON.stringify((await reply).body);
    expect.soft(text, route).toContain('***');
    expect.soft(text, route).not.toContain('sesame');
  }
  const found = async (words) => (await server.get(`/api/v1/fleet?match=${words}`)).body.total;
  expect([await found('is+wrong'), await found('sesame-of-the')]).toEqual([1, 0]);
});

test('an excerpt hides a secret that it cuts through', () => {
  const secrets = ['open-sesame-0123456789'];
  expect(withoutSecretParts('…0123456789 opens it, as does open-sesame…', secrets)).toBe('…*** opens it, as does ***…');
});

test('a login counts as it is sent, and a Referer is no secret', () => {
  const settings = { DEFAULT_REQUEST_HEADERS: { Referer: 'https://shop.example/' } };
  const secrets = secretsOf({ name: 's', start_urls: ['https://ann:open-sesame@shop.example/'], settings });
  expect(secrets).toEqual(['open-sesame', btoa('ann:open-sesame')]);
});
