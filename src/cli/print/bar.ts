/** Whether standard error is a terminal that can redraw a line. */
export function canDrawBars(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}

export function bar(done: number, total: number, cells: number): string {
  const filled = Math.floor(Math.min(done / Math.max(1, total), 1) * cells);
  return '█'.repeat(filled) + '░'.repeat(cells - filled);
}
