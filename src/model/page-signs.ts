/** What is kept of a page to tell, once the crawl is over, whether it was one of many with the same body. */
export interface PageSigns {
  /** Of the body, without what varies from one showing to the next. For a redirect, of its target. */
  readonly signature: string;
  /** The same for every address of one real page. */
  readonly name: string;
  /** Or '' where different titles over this body would prove nothing. */
  readonly title: string;
  /** How many names must share the signature to make it junk. */
  readonly least: number;
  /** Its headline or first words. For a redirect, its target. */
  readonly said: string;
}

/** As `least`, for a page that looks real. */
export const NEVER = 1e9;
/** One body under this many titles is a wall that kept each page's title. */
export const LEAST_TITLES = 3;
