import { hash } from 'node:crypto';
import { type Definition, PRESET_CALLBACK } from '../../model/definition.js';
import { isArticle, type Judgement, type PageContext } from '../../model/page-types.js';
import type { Yield } from '../callbacks.js';
import type { LinkRule } from '../links/link-rules.js';
import type { Fields, Link, Visit } from '../page-reader.js';
import { judgePage } from '../page-type/judge-page.js';
import { showsSureDate } from '../page-type/sure-date.js';
import { type PageTraits, type Survey, surveyPage } from '../page-type/survey-page.js';
import type { ParsedPage } from '../parse-page.js';
import { PresetRules } from './preset-rules.js';

/** A page that is read outside a crawl, as by `recrawl`, has given an item before. */
const KNOWN_ARTICLE: PageContext = { listed: 'earlier', isStart: false, takesUndated: false };
const NOTHING_OWN = { fields: {}, isArticle: true };

export interface PresetYield extends Yield {
  readonly judgement?: Judgement;
  /** Those that the definition's own rules do not take first. */
  readonly otherLinks?: readonly Link[];
  readonly feeds?: readonly string[];
  /** Set where it overrules what the fields would say: null for a page that is rightly without an item. */
  readonly blank?: string | null;
}

function completed(item: Fields, url: string): Fields {
  const { title, content, canonical_url: canonical } = item;
  if (canonical === undefined) return item;
  const digest = hash('sha256', JSON.stringify([title, content]));
  return { ...item, canonical_url: canonical ?? url, content_hash: item.content_hash ?? digest };
}

/** A page that should be an article and is none is asked for again, and counts as lost until then. */
function blankness({ type }: Judgement, { traits }: Survey, { listed }: PageContext): string | null {
  if (type === 'listing' && listed === 'feed') return 'a feed has it as an article, but it shows a listing';
  if (type !== 'empty') return null;
  return listed !== null || !traits.hasHeadline ? 'no article text was found' : null;
}

/** Reads a page for the articles preset: it decides whether there is an article, and which links lead on. */
export class PresetReader {
  readonly rules: PresetRules;
  readonly #clean: (url: string) => string;

  constructor(definition: Definition, own: readonly LinkRule[], clean: (url: string) => string) {
    this.#clean = clean;
    this.rules = new PresetRules(definition, own);
  }

  /** `extract` runs the visit's callback. */
  read(page: ParsedPage, visit: Visit, extract: () => Yield): PresetYield {
    const extracted = (): Yield => {
      const found = extract();
      return { ...found, items: found.items?.map((item) => completed(item, this.#clean(page.url))) };
    };
    const isJudged = visit.callback === PRESET_CALLBACK;
    if (page.root.tree.isXml) return isJudged ? {} : extracted();
    if (!isJudged && !visit.follow) return extracted();
    const survey = surveyPage(page);
    if (!isJudged) return { ...extracted(), ...this.#ways(survey, visit, visit.callback === null) };

    const context = visit.context ?? KNOWN_ARTICLE;
    const judge = (traits: PageTraits): Judgement => judgePage(traits, context, !this.rules.isInPart(page.url));
    const atFirst = judge(survey.traits);
    const isDatedAfterAll = atFirst.type === 'undated' && showsSureDate(page);
    const judgement = isDatedAfterAll ? judge({ ...survey.traits, showsDate: true }) : atFirst;
    const found = { judgement, ...this.#ways(survey, visit, judgement.type === 'listing' || context.isStart) };
    if (isArticle(judgement.type)) return { ...extracted(), ...found };
    // A wall or an error page may look like any of these, so what they say is examined for junk.
    const listingsOwn = survey.traits.entries > 0 ? undefined : NOTHING_OWN;
    const own = judgement.type === 'listing' ? listingsOwn : extract().own;
    return { ...found, own, blank: blankness(judgement, survey, context) };
  }

  #ways(survey: Survey, { follow }: Visit, isOnListing: boolean): Pick<PresetYield, 'otherLinks' | 'feeds'> {
    if (!follow) return {};
    const otherLinks = [...survey.linkPlaces(isOnListing)].flatMap(([written, place]) => {
      const url = this.#clean(written);
      const visit = this.rules.visitFor(url, { place, isOnListing });
      return typeof visit === 'string' ? [] : { url, visit, place };
    });
    return { otherLinks, ...(isOnListing && { feeds: survey.feeds }) };
  }
}
