import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { crawlctl, parallelCrawl } from '../support/commands.js';
import { serve } from '../support/http-server.js';
import { scratch, writeFiles } from '../support/scratch.js';

/** Each spider does what its script says that night. */
function fleet(names, project = {}) {
  const spiders = names.map((name) => [`projects/p/spiders/${name}.json`, name === 'slow' ? { timeout: '0.2s' } : {}]);
  const config = { command: '. ./{}.sh', run: { halt: 'never' }, ...project };
  const home = scratch({ 'projects/p/project.json': config, ...Object.fromEntries(spiders) });
  const night = (scripts, ...args) => {
    writeFiles(home, Object.fromEntries(Object.entries(scripts).map(([name, script]) => [`${name}.sh`, script])));
    return parallelCrawl(home, ['p', ...Object.keys(scripts), ...args]);
  };
  return { home, night };
}

test('the report sorts spiders by what changed since the run before', async () => {
  const { home, night } = fleet(['fine', 'fresh', 'stale', 'slow', 'mended', 'forgotten', 'retired']);
  await night({ fine: 'true', fresh: 'true', stale: 'exit 1', slow: 'sleep 30', mended: 'exit 1', retired: 'exit 1' });
  await crawlctl(home, ['disable', 'p', 'retired']);
  await night({ fine: 'true', fresh: 'echo KeyError >&2; exit 2', stale: 'exit 1', slow: 'sleep 30', mended: 'true' });
  // Trying again within one run is not another night.
  await parallelCrawl(home, ['p', '--resume-failed']);

  const [report] = JSON.parse((await crawlctl(home, ['report', '--json'])).stdout).projects;
  expect(report).toMatchObject({
    newlyBroken: [{ spider: 'fresh', reason: 'exit', detail: 'exit code 2: KeyError', runs: 1 }],
    stillBroken: [{ spider: 'stale', runs: 2, lastOkAt: null }],
    timingOut: [{ spider: 'slow', runs: 2 }],
    recovered: [{ spider: 'mended' }],
    notRun: [{ spider: 'forgotten' }],
    healthy: 1,
  });
  expect((await crawlctl(home, ['report', 'p'])).stdout).toMatch(/Newly broken\n {2}fresh +exit code 2: KeyError/);
  expect((await crawlctl(home, ['report', 'p', '--names'])).stdout).toBe('forgotten\nfresh\nstale\nslow');
  const [later] = JSON.parse((await crawlctl(home, ['report', '--within', '1ms', '--json'])).stdout).projects;
  expect(later.notRun.map(({ spider }) => spider)).toEqual(['fine', 'forgotten', 'mended']);
});

test('a webhook hears of each change, and of nothing else', async () => {
  const posts = [];
  const hook = await serve(async (request, response) => {
    posts.push(JSON.parse(await text(request)));
    response.end();
  });
  const { night } = fleet(['a'], { notify: { webhook: `${hook.origin}/hook`, on: 'change' } });
  for (const script of ['true', 'echo "<!channel>" >&2; exit 1', 'exit 1', 'true', 'true']) await night({ a: script });
  expect(posts).toMatchObject([{ newlyBroken: [{ spider: 'a' }] }, { recovered: [{ spider: 'a' }] }]);
  expect(posts[0].text).toContain('‹!channel›');
});

test("a command gets the report as input, and a site's words never reach its shell", async () => {
  const command =
    'cat > mail.txt; printf %s "$PARALLEL_CRAWL_SUBJECT" > subject.txt; cp "$PARALLEL_CRAWL_REPORT" copy.json';
  const { home, night } = fleet(['a'], { notify: { command, on: 'failure' } });
  await night({ a: "echo '$(touch pwned)' >&2; exit 1" });
  expect(readFileSync(join(home, 'mail.txt'), 'utf8')).toContain('$(touch pwned)');
  expect(readFileSync(join(home, 'subject.txt'), 'utf8')).toBe('p: 1 newly broken, 0 healthy');
  expect(JSON.parse(readFileSync(join(home, 'copy.json'), 'utf8')).newlyBroken).toHaveLength(1);
});

test('a failed notification is told of without its secret, and never fails the run', async () => {
  const hook = await serve((_request, response) => response.writeHead(500).end());
  const notify = { webhook: `${hook.origin}/s3cret`, command: 'echo no mailer >&2; exit 9', on: 'always' };
  const { exitCode, stdout, stderr } = await fleet(['a'], { notify }).night({ a: 'true' });
  expect(exitCode).toBe(0);
  expect(stdout + stderr).toMatch(/answered 500[\s\S]*exited 9 \(no mailer\)/);
  expect(stdout + stderr).not.toContain('s3cret');
});

test('--check fails in a folder without projects, as a monitor that lacks --home would be in', async () => {
  expect((await crawlctl(scratch(), ['report', '--check'])).exitCode).toBe(1);
});
