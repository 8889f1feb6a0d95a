// Runs a program in an empty workspace, and saves all that V8 compiled on the way: node warm-cache.cjs MAIN ARGS...
const { mkdtempSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

// A cache is good only under the flags that it was made with, and it is read before the program sets its own.
require('node:v8').setFlagsFromString = () => {};

const [node, , main, ...args] = process.argv;
const home = mkdtempSync(join(tmpdir(), 'parallel-crawl-build-'));
process.argv = [node, main, ...args, '--home', home];
const { script, cacheFile } = require(main);

process.on('exit', () => {
  rmSync(home, { recursive: true, force: true });
  writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
  renameSync(`${cacheFile}.${process.pid}`, cacheFile);
});
