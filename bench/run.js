// npm run bench [-- SUITE [SECTION...]]: each folder here with a run.js is a suite.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';

const scriptOf = (suite) => join(import.meta.dirname, suite, 'run.js');
const suites = readdirSync(import.meta.dirname).filter((suite) => existsSync(scriptOf(suite)));
const [chosen, ...sections] = process.argv.slice(2);
if (chosen !== undefined && !suites.includes(chosen)) {
  console.error(`usage: npm run bench -- [${suites.join('|')}] [SECTION...]`);
  process.exit(2);
}

console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const suite of chosen === undefined ? suites : [chosen]) {
  console.log(`\n# ${suite}`);
  if (spawnSync(process.execPath, [scriptOf(suite), ...sections], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
