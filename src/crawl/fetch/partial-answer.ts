import type { Settings } from '../../model/definition.js';
import { failure } from './failure.js';
import type { FetchFailure, FetchResponse } from './fetcher.js';

const RANGE_FROM_START = /^bytes[ =]0-(\d+)\/(\d+)$/i;

/** A 206 is taken only if its range is the whole page, or the definition asks for a range. */
export function unlessPartial(answer: FetchResponse, settings: Settings = {}): FetchResponse | FetchFailure {
  if (answer.status !== 206) return answer;
  const [, last, size] = RANGE_FROM_START.exec(answer.headers['content-range'] ?? '') ?? [];
  const isAsked = Object.keys(settings.DEFAULT_REQUEST_HEADERS ?? {}).some((name) => /^range$/i.test(name));
  if (isAsked || Number(last) + 1 === Number(size)) return answer;
  return failure('bad-response', 'the site sent only a part of the page (HTTP 206), which was not asked for');
}
