import { isChallenge, mayBeInterstitial, titleOf } from '../challenge.js';
import type { FetchResponse } from '../fetcher.js';

const DEFEATS_BEFORE_PAUSE = 3;
const PAUSE_MS = 5 * 60_000;
const MAX_ERROR_PAGES = 1000;

function likenessOf(answer: FetchResponse): string {
  return `${new URL(answer.url).host} ${answer.status} ${titleOf(answer.body)}`;
}

/** What visits have shown of each site, so that the browser is not sent again where it cannot help. */
export class ChallengeMemory {
  readonly #errorPages = new Set<string>();
  readonly #defeats = new Map<string, { count: number; at: number }>();

  isErrorPage(answer: FetchResponse): boolean {
    return this.#errorPages.has(likenessOf(answer));
  }

  needsBrowser(answer: FetchResponse): boolean {
    return isChallenge(answer) || (mayBeInterstitial(answer) && !this.isErrorPage(answer));
  }

  /** A site that turns the browser away page after page would otherwise cost a long wait for each. */
  isHopeless(url: string, now: number): boolean {
    const defeats = this.#defeats.get(new URL(url).host);
    return defeats !== undefined && defeats.count >= DEFEATS_BEFORE_PAUSE && now - defeats.at < PAUSE_MS;
  }

  noteDefeat(url: string, now: number): void {
    const { host } = new URL(url);
    this.#defeats.set(host, { count: (this.#defeats.get(host)?.count ?? 0) + 1, at: now });
  }

  noteRendered(answer: FetchResponse): void {
    this.#defeats.delete(new URL(answer.url).host);
    if (mayBeInterstitial(answer) && this.#errorPages.size < MAX_ERROR_PAGES) this.#errorPages.add(likenessOf(answer));
  }
}
