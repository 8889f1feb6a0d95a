/** What one attempt has heard from the network. Earlier attempts at the same crawl do not count. */
export interface Contact {
  /** Pages that a site answered, well or badly. */
  readonly answered: number;
  /** Pages that were given up without an answer from their site. */
  readonly unanswered: number;
  /** The fault, and the host with its port, of the latest of those. */
  readonly cause?: string | undefined;
  readonly host?: string | undefined;
}

/** A time for which the run's own network was down. */
export interface NetworkOutage {
  readonly since: string;
  /** Null if the run ended first. */
  readonly until: string | null;
  readonly cause: string;
  /** How many spiders it cut short. */
  readonly spiders: number;
}
