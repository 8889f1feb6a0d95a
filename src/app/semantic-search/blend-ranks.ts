// Scores are blended rather than ranks, because a question's "the" and "how" give nearly every page a rank by words.
import type { PageHit } from '../../model/page-views.js';

export interface Rankings {
  /** Scored by cosine. */
  readonly byMeaning: readonly PageHit[];
  /** These two are scored by BM25. */
  readonly withAllWords: readonly PageHit[];
  readonly withSomeWords: readonly PageHit[];
}

/** BM25 gives a word that most pages have next to nothing, which must not be scaled up to a full match. */
const LEAST_TELLING_SCORE = 1;

const keyOf = ({ project, spider, url }: PageHit): string => JSON.stringify([project, spider, url]);
const scoresOf = (hits: readonly PageHit[]): number[] => hits.map(({ score }) => score);

/** By page, each with its score's place between two scores, from 0 to 1. */
function scaled(hits: readonly PageHit[], low: number, high: number): Map<string, PageHit> {
  return new Map(hits.map((hit) => [keyOf(hit), { ...hit, score: high > low ? (hit.score - low) / (high - low) : 1 }]));
}

/** The best first. Half of a score is for meaning, and half for words, or a quarter if the page lacks some of them. */
export function blendRanks({ byMeaning, withAllWords, withSomeWords }: Rankings): PageHit[] {
  const near = scaled(byMeaning, Math.min(...scoresOf(byMeaning)), Math.max(...scoresOf(byMeaning)));
  const all = scaled(withAllWords, 0, Math.max(...scoresOf(withAllWords)));
  const some = scaled(withSomeWords, 0, Math.max(...scoresOf(withSomeWords), LEAST_TELLING_SCORE));
  // This order settles ties, and which snippet a page shows.
  const keys = new Set([...all.keys(), ...near.keys(), ...some.keys()]);
  return [...keys]
    .map((key) => {
      const words = Math.max(all.get(key)?.score ?? 0, (some.get(key)?.score ?? 0) / 2);
      const hit = (all.get(key) ?? near.get(key) ?? some.get(key)) as PageHit;
      return { ...hit, score: (words + (near.get(key)?.score ?? 0)) / 2 };
    })
    .sort((a, b) => b.score - a.score);
}
