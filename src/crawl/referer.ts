/** As a browser sends it: the whole address within an origin, the origin alone to another, nothing from https to http. */
export function refererFor(referrer: string, target: string): string | null {
  const from = new URL(referrer);
  const to = new URL(target);
  if (from.origin === to.origin) return `${from.origin}${from.pathname}${from.search}`;
  return from.protocol === 'https:' && to.protocol === 'http:' ? null : `${from.origin}/`;
}
