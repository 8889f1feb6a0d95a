import { asText } from './lines.js';

/** For a command that went on past bad input: says what it left out, and makes it end with a failing status. */
export function printLeftOut(errors: readonly string[]): void {
  process.stderr.write(asText(errors.map((error) => `crawlctl: ${error}`)));
  if (errors.length > 0) process.exitCode = 1;
}
