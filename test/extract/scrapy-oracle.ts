import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';

function scrapysPython() {
  const [first, second] = readFileSync(which.sync('scrapy'), 'utf8').split('\n');
  // pip and conda hide a long interpreter path on the second line of a shell script.
  const hidden = /^'''exec' "?([^" ]+)/.exec(second)?.[1];
  return hidden ? [hidden] : first.slice(2).trim().split(/\s+/);
}

/** Asks every group of questions in one Python process, on first use. */
export function scrapyAnswers(groups) {
  let answers: Record<string, unknown[]>;
  const ask = () => {
    const [python, ...flags] = scrapysPython();
    const input = JSON.stringify(Object.values(groups).flat());
    const script = join(import.meta.dirname, 'scrapy-oracle.py');
    const all = JSON.parse(execFileSync(python, [...flags, script], { input, maxBuffer: 2 ** 26 }).toString());
    return Object.fromEntries(Object.entries(groups).map(([name, { length }]) => [name, all.splice(0, length)]));
  };
  return (name) => {
    answers ??= ask();
    return answers[name];
  };
}

/** Whether there is a Scrapy whose parser is the one that we follow. */
export function hasCurrentScrapy() {
  if (!which.sync('scrapy', { nothrow: true })) return false;
  const [[major, minor]] = scrapyAnswers({ version: [['libxml2_version']] })('version');
  return major > 2 || minor >= 15;
}

/** The cases on which we and Scrapy disagree. */
export function differences(cases, ours, theirs) {
  if (cases.length === 0 || theirs.length !== cases.length) throw new Error('every case needs an answer');
  return cases
    .map((question, at) => ({ question, ours: ours[at], theirs: theirs[at] }))
    .filter((one) => JSON.stringify(one.ours) !== JSON.stringify(one.theirs))
    .map((one) => JSON.stringify(one));
}
