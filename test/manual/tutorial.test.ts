// Follows the tutorial as it is written. TUTORIAL_BIN names the folder of an installed copy's programs.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../support/commands.js';
import { scratch } from '../support/scratch.js';
import { codeBlocks, fencedBlocks } from './pages.js';
import { abridged, normalised } from './transcript.js';

const PAGE = 'docs/tutorial.md';
const BIN = resolve(process.env.TUTORIAL_BIN ?? join(root, 'bin'));
const CTRL_C = '^C\n';
/** A zone in which it is about noon, so that the schedule's 02:00 does not pass during the test. */
const TZ = `Etc/GMT${new Intl.NumberFormat('en', { signDisplay: 'always' }).format(new Date().getUTCHours() - 12)}`;

/** A block of commands, what it prints, and what the first terminal prints meanwhile. */
function stepsOf(page: string) {
  const steps = [];
  for (const { language, code } of fencedBlocks(page)) {
    if (language === 'sh') steps.push([code]);
    if (language === 'text') steps.at(-1).push(code);
  }
  return steps.map(([script, shown = '', shownInFirst]) => ({ script, shown, shownInFirst }));
}

/** As in a terminal, both streams are one, and Ctrl-C goes to the whole process group. */
function type(home: string, script: string) {
  const env = { PATH: `${BIN}:${process.env.PATH}`, TZ };
  const options = { cwd: home, env, extendEnv: false, stdin: 'ignore', detached: true, reject: false } as const;
  const shell = execa('sh', ['-ec', `exec 2>&1; trap : INT\n${script}`], options);
  const terminal = { output: '', ended: shell, ctrlC: () => process.kill(-shell.pid, 'SIGINT') };
  shell.stdout.setEncoding('utf8').on('data', (text) => {
    terminal.output += text;
  });
  onTestFinished(() => {
    if (shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid, 'SIGKILL');
  });
  return terminal;
}

function expectShown(output: string, shown: string, script: string) {
  expect(abridged(normalised(output), normalised(shown)), script).toBe(normalised(shown));
}

const originsIn = (text: string) => new Map([...text.matchAll(/^ {2}(\w+) +(http\S+)/gm)].map(([, ...pair]) => pair));

test('every command of the tutorial prints what the page shows', { timeout: 120_000 }, async () => {
  expect(readdirSync(BIN)).toEqual(expect.arrayContaining(['crawlctl', 'parallel-crawl']));
  const home = scratch();
  const [serving, ...steps] = stepsOf(PAGE);
  const first = type(home, serving.script);
  await expect.poll(() => first.output).toContain('Ctrl-C');
  expectShown(first.output, serving.shown, serving.script);

  const served = originsIn(first.output);
  const moved = new Map([...originsIn(serving.shown)].map(([site, origin]) => [origin, served.get(site)]));
  const atRealPorts = (text: string) =>
    text.replace(/https?:\/\/[^/\s"]+/g, (origin) => moved.get(origin) ?? expect.fail(`${origin} is not the demo's`));

  for (const { script, shown, shownInFirst } of steps) {
    first.output = '';
    const second = type(home, atRealPorts(script));
    if (shown.includes(CTRL_C)) {
      const lineBefore = shown.split(CTRL_C)[0].split('\n').at(-2);
      await expect.poll(() => second.output).toContain(atRealPorts(lineBefore));
      second.ctrlC();
    }
    const { exitCode } = await second.ended;
    expectShown(second.output, shown.replace(CTRL_C, ''), script);
    expect(exitCode !== 0, script).toBe(/^(Failed:|Interrupted)/m.test(shown));
    // Spiders are delivered side by side, in no fixed order.
    if (shownInFirst) await expect.poll(() => first.output.split('\n').sort()).toEqual(shownInFirst.split('\n').sort());
  }
  first.ctrlC();
  expect((await first.ended).exitCode).toBe(0);
});

test("the README's morning report is the one that the tutorial gets", () => {
  const report = stepsOf(PAGE).find(({ script }) => script === 'crawlctl report town\n');
  expect(codeBlocks('README.md', 'text')).toEqual([report.shown]);
});
