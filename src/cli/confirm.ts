/** Asks only when a person is there to answer; under cron the answer is yes. */
export async function confirm(question: string, output: NodeJS.WriteStream = process.stdout): Promise<boolean> {
  if (!process.stdout.isTTY || !process.stdin.isTTY || process.stdin.readableEnded) return true;
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output, terminal: false, prompt: `${question} (y/N) ` });
  terminal.prompt();
  for await (const answer of terminal) {
    terminal.close();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}
