/** Labelled lines. Those without a value are left out. */
export function facts(entries: readonly (readonly [string, string | null | false])[]): string[] {
  const shown = entries.filter(([, value]) => value);
  const width = Math.max(...shown.map(([label]) => label.length));
  return shown.map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}
