// Becomes a command's dist/NAME/main.js. It runs the bundle from V8's code cache, which takes a third off the start of
// a run; Node 20 has no compile cache of its own.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, 'BUNDLE_NAME');
// V8 checks only its own version, and may crash on a cache from another platform or another patch of Node.
const cacheFile = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
const source = `(function (require, __dirname, __filename) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, {
  filename,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});
script.runInThisContext()(require, __dirname, filename);

module.exports = { script, cacheFile };
