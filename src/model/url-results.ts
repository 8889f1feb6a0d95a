/** What can become of a URL in a crawl. `ignored` is a link that never entered the queue. */
export const URL_RESULTS = [
  'queued',
  'done',
  'redirected',
  'skipped',
  'refused',
  'failed',
  'junk',
  'blank',
  'ignored',
] as const;

export type UrlResult = (typeof URL_RESULTS)[number];
