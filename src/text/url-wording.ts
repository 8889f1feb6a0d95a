// What the command line and the dashboard both say of a crawl's URLs.
import { readableUrl } from './readable-url.js';

interface Outcome {
  readonly result: string;
  readonly status: number | null;
  readonly reason: string | null;
}

interface Folder {
  readonly prefix: string;
  readonly parameters: readonly string[];
}

/** `failed: HTTP 404 Not Found`, `done (HTTP 200)`. */
export function outcomeWords({ result, status, reason }: Outcome): string {
  const code = status === null || reason?.includes(`HTTP ${status}`) ? '' : ` (HTTP ${status})`;
  return `${result}${code}${reason === null ? '' : `: ${readableUrl(reason)}`}`;
}

/** `retried 2 times after HTTP 503 Service Unavailable`, or null. */
export function retryWords(retries: readonly string[]): string | null {
  if (retries.length === 0) return null;
  return `retried ${retries.length > 1 ? `${retries.length} times ` : ''}after ${[...new Set(retries)].join('; ')}`;
}

/** Its name within `parent`: `news/`, or `search?page=…` for the queries of one path. */
export function folderName({ prefix, parameters }: Folder, parent: string): string {
  return readableUrl(prefix.slice(parent.length) + parameters.map((name) => `${name}=…`).join('&'));
}
