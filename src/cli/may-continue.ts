/** Asks only when a person is there to answer; under cron the answer is yes. */
export async function mayContinue({ yes, json }: { yes?: boolean; json?: boolean }): Promise<boolean> {
  if (yes || !process.stdout.isTTY || !process.stdin.isTTY || process.stdin.readableEnded) return true;
  const { createInterface } = await import('node:readline');
  const output = json ? process.stderr : process.stdout;
  const terminal = createInterface({ input: process.stdin, output, terminal: false, prompt: 'Continue? (y/N) ' });
  terminal.prompt();
  for await (const answer of terminal) {
    terminal.close();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}
