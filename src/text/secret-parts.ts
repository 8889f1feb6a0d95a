import { MASK } from './printable.js';

/** A shorter secret would be found in all sorts of other text. */
export const SHORTEST_SECRET = 8;

/** For an excerpt, which may begin or end in the middle of a secret. */
export function withoutSecretParts(excerpt: string, secrets: readonly string[]): string {
  let [shown, hiddenUntil] = ['', -1];
  for (let at = 0; at < excerpt.length; at += 1) {
    const part = excerpt.slice(at, at + SHORTEST_SECRET);
    if (part.length === SHORTEST_SECRET && secrets.some((secret) => secret.includes(part))) {
      if (at > hiddenUntil) shown += MASK;
      hiddenUntil = at + SHORTEST_SECRET;
    } else if (at >= hiddenUntil) shown += excerpt[at];
  }
  return shown.toWellFormed();
}
