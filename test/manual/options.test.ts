import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../support/commands.js';
import { codeBlocks, PAGES, prose, read } from './pages.js';

const REFERENCE = 'docs/options.md';
/** The page names these once, at its top. */
const EVERYWHERE = /^(--home |-h, --help|-V, --version|--json {2,}print one JSON document$)/;

/** Each command's real --help, by the command's name. */
const helps = new Map<string, string>();

/** The entries under each heading, with wrapped lines joined. */
function sectionsOf(help: string) {
  return [...help.matchAll(/^(\S.*):\n((?: {2}.*\n?)+)/gm)].map(([, title, body]) => ({
    title,
    entries: body
      .replace(/\n {3,}/g, ' ')
      .trim()
      .split(/\n +/),
  }));
}

const entriesOf = (help: string, title: string) => sectionsOf(help).find((one) => one.title === title)?.entries ?? [];

/** Commands stand under several headings, one for each purpose. */
function commandsOf(help: string) {
  if (!/^Usage: .*\[command\]$/m.test(help)) return [];
  return sectionsOf(help)
    .filter(({ title }) => !/^(Arguments|Examples)$/.test(title))
    .flatMap(({ entries }) => entries.flatMap((entry) => /^[a-z]+(?= )/.exec(entry) ?? []));
}

async function walk(name: string) {
  const [program, ...words] = name.split(' ');
  const { stdout } = await execa(join(root, 'bin', program), [...words, '--help']);
  helps.set(name, stdout);
  for (const command of commandsOf(stdout)) {
    if (command !== 'help') await walk(`${name} ${command}`);
  }
}

beforeAll(async () => {
  await walk('parallel-crawl');
  await walk('crawlctl');
});

function referenceOf(name: string, help: string) {
  const [usage, description] = help.split('\n\n').map((text) => text.replaceAll('\n', ' '));
  const tables = sectionsOf(help).flatMap(({ title, entries }) => {
    const rows = entries
      .filter((entry) => entry.startsWith('-') && !EVERYWHERE.test(entry))
      .map((entry) => entry.replace(/[|*]/g, '\\$&').replace(/^(.*?) {2,}(.*)$/, '| `$1` | $2 |'));
    return rows.length > 0 ? [`| ${title} | |`, '| --- | --- |', ...rows].join('\n') : [];
  });
  return [`## ${name}`, `\`${usage.replace(/^Usage: | \[options\]/g, '')}\`: ${description}`, ...tables].join('\n\n');
}

/** Our commands in a line of shell, each with the long flags that it is given. */
function callsIn(line: string) {
  const bare = line.replace(/'[^']*'|"[^"]*"| #.*/g, '');
  return [...bare.matchAll(/(?<![\w/-])(parallel-crawl|crawlctl (?:session )?[a-z]+)(?= |$)([^|;]*)/g)].map(
    ([, name, rest]) => ({
      name,
      flags: rest.match(/(?<= )--[\w-]+/g) ?? [],
    }),
  );
}

test('the option reference says what --help says, no more and no less', async () => {
  const [introduction] = read(REFERENCE).split(/(?<=-->)\n/);
  const commands = [...helps]
    .filter(([, help]) => commandsOf(help).length === 0)
    .map(([name, help]) => referenceOf(name, help));
  await expect(`${[introduction, ...commands].join('\n\n')}\n`).toMatchFileSnapshot(join(root, REFERENCE));
});

test('no flag is missing from the reference, and those named at its top are on every command', () => {
  const [top, ...sections] = read(REFERENCE).split(/^## (?=parallel-crawl|crawlctl)/m);
  for (const [name, help] of [...helps].filter(([, help]) => commandsOf(help).length === 0)) {
    const text = top + sections.find((section) => section.startsWith(`${name}\n`));
    const flags = help.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
    expect(flags, name).toEqual(expect.arrayContaining(['--home', '--help', '--version', '--json']));
    for (const flag of flags) expect(text, name).toContain(flag);
  }
});

test('crawlctl --help puts every command in a group, within 80 columns', () => {
  const help = helps.get('crawlctl');
  expect(entriesOf(help, 'Commands')).toEqual([]);
  expect(entriesOf(help, 'See what happened')[0]).toMatch(/^report /);
  expect(help.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test('every --help has an example of its own command', () => {
  expect([...helps.keys()]).toContain('crawlctl doctor');
  const without = [...helps].filter(([name, help]) => !entriesOf(help, 'Examples').some((line) => line.includes(name)));
  expect(without.map(([name]) => name)).toEqual([]);
});

test('examples, in --help and in the manual, use only commands and flags that exist', () => {
  const lines = [
    ...[...helps.values()].flatMap((help) => entriesOf(help, 'Examples')),
    ...PAGES.flatMap((page) => codeBlocks(page, 'sh', 'crontab')).flatMap((code) => code.split('\n')),
    ...PAGES.flatMap((page) => prose(page).match(/`[^`]+`/g) ?? []).map((span) => span.slice(1, -1)),
  ];
  const calls = lines.flatMap(callsIn);
  expect(calls).toContainEqual({ name: 'crawlctl export', flags: ['--all'] });
  const exists = ({ name, flags }) =>
    helps.has(name) && flags.every((flag) => new RegExp(`^ {2}(-\\w, )?${flag} `, 'm').test(helps.get(name)));
  expect(calls.filter((call) => !exists(call))).toEqual([]);
});
