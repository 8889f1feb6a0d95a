// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a variable is written
import { expect, test, vi } from 'vitest';
import { secretsOf } from '../../src/crawl/fetch/secret-texts.js';
import { jobVariables, resolveVariables, shownArgumentWords } from '../../src/fleet/job-inputs.js';
import { isUsualCommand } from '../../src/fleet/policy/usual-command.js';
import { secretMask } from '../../src/fleet/secret-mask.js';
import { checkDefinition } from '../../src/spiders/check-definition.js';
import { parseArguments } from '../../src/text/spider-arguments.js';

test('settings are spelled as Scrapy reads them, and a variable cannot break their JSON', () => {
  const settings = { A: false, B: [500, 503], C: { token: '${T}' }, D: 1.5 };
  const { env, secrets } = resolveVariables(jobVariables({ settings }), { T: 'a"b' });
  expect([Object.values(env), secrets]).toEqual([['False', '500,503', '{"token":"a\\"b"}', '1.5'], ['a"b']]);
});

test('the job log leaves out a password that was written as it is', () => {
  expect(shownArgumentWords({ args: { password: 'hunter2', page: '1' } })).toBe("-a 'password=***' -a page=1");
});

test('a secret is masked in its usual spellings, and other bytes stay', () => {
  const mask = secretMask(['sé/same 0451', 'uk', 'line-one-of-it\nline-two-of-it']);
  const lines = Buffer.concat([Buffer.from('sé/same 0451 s%C3%A9%2Fsame+0451 uk line-two-of-it'), Buffer.from([255])]);
  expect(mask(lines).toString('latin1')).toBe('*** *** uk ***\xff');
  expect(secretMask(['1', 'scrapy'])).toBeNull();
});

test("the server masks a variable's value where an item repeats it", () => {
  vi.stubEnv('SHOP_LOGIN', 'sesame-0451');
  const secrets = secretsOf({ name: 'a', args: { login: '${SHOP_LOGIN}' } });
  vi.unstubAllEnvs();
  expect(secrets).toEqual(['sesame-0451']);
});

test.each([
  [{ args: { 'a b': '1' } }, "is not an argument's name"],
  [{ args: { a: ['x'] } }, 'args.a: '],
  [{ env: { PARALLEL_CRAWL_JOB: 'x' } }, "is not a variable's name"],
  [{ env: { A: 'x\0' } }, 'NUL'],
  [{ maxMemory: 512 }, 'write it with a unit'],
  [{ stallTimeout: 'soon' }, 'is not a duration'],
  [{ retries: 0 }, 'retries: '],
  [{ safetyChecks: { ignore: ['hook'] } }, 'silence the spider with crawlctl mute'],
])('%j is refused', (keys, message) => {
  expect(checkDefinition(keys, 'a.json', 'a').facts.invalid).toContain(message);
});

test('an argument is split at its first equals sign, and the last of a name counts', () => {
  expect(parseArguments(['a=1', 'b=', 'a=x=y'])).toEqual({ a: 'x=y', b: '' });
  expect(() => parseArguments(['hunter2'])).toThrow(/^--arg: write each argument as NAME=VALUE$/);
});

const night = (exec, spiders = 400) => ({ exec, spiders });
test.each([
  ['a first run', 1, {}, true],
  ['the command of last night', 1, { past: [night('new')] }, true],
  ['a try of a few spiders', 3, { past: [night('old', 1), night('old')] }, false],
  ['an edited crontab line', 390, { past: [night('old')] }, true],
  ['a command that has lapsed', 3, { past: [night('old')], idleMs: 4 * 86_400_000 }, true],
  ['a spider that a live run has', 400, { live: night('old') }, false],
  ['a try of the only spider of a definition', 1, { past: [night(null, 1)] }, false],
  ["another command than the file's", 400, { written: 'old', past: [night(null)] }, false],
  ["a line that has always overridden the file's", 400, { written: 'old', past: [night('new')] }, true],
  ["an edit of a line that overrides the file's", 400, { written: 'own', past: [night('old')] }, true],
  ['that line after a start from the dashboard', 1, { written: 'own', past: [night(null, 1), night('new', 1)] }, true],
  ['a line that was a trial last night', 1, { written: 'own', past: [night(null)], wasTried: true }, true],
  ['an edited line of one spider', 1, { past: [night('old', 1)] }, true],
  ['a try of that spider at a terminal', 1, { byHand: true, past: [night('old', 1)], wasTried: true }, false],
  [
    'a second attempt of someone without a crontab',
    1,
    { byHand: true, past: [{ ...night('old', 1), byHand: true }] },
    true,
  ],
])('whether --exec is the nightly command: %s', (_case, spiders, { byHand, ...history }, isUsual) => {
  const none = { written: null, live: undefined, past: [], idleMs: 0, wasTried: false };
  expect(isUsualCommand({ exec: 'new', spiders, byHand }, { ...none, ...history })).toBe(isUsual);
});
