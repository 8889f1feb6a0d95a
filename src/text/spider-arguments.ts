import { UserError } from '../errors/user-error.js';

export const ARGUMENT_NAME: RegExp = /^[\p{L}_][\p{L}\p{N}_.-]*$/u;
export const ARGUMENT_RULE = 'use letters, digits, _ . and -, and start with a letter or _';
/** Linux starts no program with a word or variable of 128 kB, and a character takes up to 4 bytes. */
export const LONGEST_VALUE = 30_000;

/** Reads `NAME=VALUE` words, of which the last of a name counts. No message shows a value, which may be a secret. */
export function parseArguments(words: readonly string[] = [], label = '--arg'): Record<string, string> {
  const pairs = words.map((word) => {
    const equals = word.indexOf('=');
    if (equals < 0) throw new UserError(`${label}: write each argument as NAME=VALUE`);
    const [name, value] = [word.slice(0, equals).trim(), word.slice(equals + 1)];
    if (!ARGUMENT_NAME.test(name))
      throw new UserError(`${label}: ${JSON.stringify(name.slice(0, 80))} is not a name; ${ARGUMENT_RULE}`);
    if (value.includes('\0')) throw new UserError(`${label}: ${name} holds a NUL character; remove it`);
    if (value.length > LONGEST_VALUE)
      throw new UserError(`${label}: ${name} is over ${LONGEST_VALUE} characters; pass the name of a file instead`);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}
