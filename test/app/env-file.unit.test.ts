// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are references in a .env
import { expect, test } from 'vitest';
import { readEnvFile } from '../../src/app/workspace/env-file.js';

const read = (content, env = {}) => ({ ...readEnvFile(Buffer.from(content), '.env', env) });
const clean = 'A=café\nB="two words"\n';

test.each([
  `\ufeff${clean.replaceAll('\n', '\r\n')}`,
  Buffer.from(`\ufeff${clean}`, 'utf16le'),
  "## keys\rexport A = café # why\r\rB='two words'#why",
])('reads the same however it was saved (%#)', (content) => {
  expect(read(content)).toEqual({ A: 'café', B: 'two words' });
});

test('keeps a # inside a word, replaces references, and yields to the real environment', () => {
  const text = 'WHO=file\nPASS=a#b$c\nURL=db://${WHO}:${PASS}@${HOST:-localhost}/${NONE}';
  expect(read(text, { WHO: 'real' })).toEqual({ PASS: 'a#b$c', URL: 'db://real:a#b$c@localhost/' });
});

test.each([
  ['A=1\r\nSET KEY=secret', 'line 2 is a Windows command; write it as NAME=value'],
  ['$env:KEY = "secret"', 'line 1 is a Windows command; write it as NAME=value'],
  ['\nKEY=“secret”', 'line 2 has curly quotes; write straight ones'],
  [Buffer.from('KEY=sécret', 'latin1'), 'not UTF-8 text (see line 1); save it as UTF-8'],
])('names the line that it would misread, and not its value (%#)', (content, message) => {
  expect(() => read(content)).toThrow(expect.objectContaining({ message: `.env: ${message}` }));
});
