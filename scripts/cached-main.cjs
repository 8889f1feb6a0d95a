// Becomes a command's dist/NAME/main.js. It runs the bundle from V8's code cache, which takes a third off the start of
// a run; Node 20 has no compile cache of its own. V8 refuses a cache from another version, and then compiles as usual.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, 'BUNDLE_NAME');
const cacheFile = `${filename}.cache`;
const source = `(function (require, __dirname, __filename) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, {
  filename,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});
script.runInThisContext()(require, __dirname, filename);

module.exports = { script, cacheFile };
