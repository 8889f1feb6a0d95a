import dotenv from 'dotenv';
import { UserError } from '../../errors/user-error.js';
import { decodeText, lineAt } from '../../spiders/decode-text.js';

/** Lines that dotenv would pass over or misread in silence. No message shows a value, which may be a secret. */
const MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/^[ \t]*(?:setx?[ \t]+"?\w+[ \t=]|\$env:)/im, 'is a Windows command; write it as NAME=value'],
  [/^[ \t]*(?:export[ \t]+)?\w+[ \t]*=[ \t]*[“”‘’„]/m, 'has curly quotes; write straight ones'],
];
const HASH_IN_WORD = /(?<=[^\s'"`])#/g;
const REFERENCE = /\$\{(\w+)(?::-([^{}]*))?\}/g;

/**
 * The variables of a `.env` that `env` lacks. They override what a job would read from the same file, so they are
 * read as a shell and Python's dotenv do: `#` inside a word starts no comment, and `${NAME}` is replaced.
 */
export function readEnvFile(bytes: Buffer, label: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const text = decodeText(bytes, label);
  for (const [pattern, fault] of MISTAKES) {
    const offset = text.search(pattern);
    if (offset >= 0) throw new UserError(`${label}: line ${lineAt(text, offset)} ${fault}`);
  }
  const added: Record<string, string> = Object.create(null);
  // Decoded text holds no NUL, so one can stand in for #.
  for (const [name, value] of Object.entries(dotenv.parse(text.replace(HASH_IN_WORD, '\0')))) {
    if (env[name] !== undefined) continue;
    added[name] = value
      .replaceAll('\0', '#')
      .replace(REFERENCE, (_, other: string, fallback = '') => (env[other] ?? added[other]) || fallback);
  }
  return added;
}
