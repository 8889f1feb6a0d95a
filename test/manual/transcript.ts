const GAP = '...';

/** Masks what differs from one run to the next: ids, times and ports. */
export function normalised(text: string) {
  return text
    .replace(/\b\d{8}-\d{6}-[0-9a-f]{4}\b/g, 'RUN')
    .replace(/\d{4}-\d\d-\d\d(T[\d:.]+Z|(?<!next due .*) \d\d:\d\d)?/g, 'DATE')
    .replace(/(?<=in |after |, )(\d+m ?)?[\d.]+m?s(?=[:)])/g, 'DURATION')
    .replace(/(?<=127\.0\.0\.1:)\d+( +)?/g, (_port, padding) => (padding ? 'PORT ' : 'PORT'));
}

/** What a page would show of `output`: `shown` if only the lines under its `...` are missing, and otherwise all. */
export function abridged(output: string, shown: string) {
  const lines = shown.split('\n').slice(0, -1);
  const patterns = lines.map((line) => (line === GAP ? '(.*\n)*' : `${line.replace(/[^\w\s]/g, '\\$&')}\n`));
  return new RegExp(`^${patterns.join('')}$`).test(output) ? shown : output;
}
