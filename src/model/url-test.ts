// What `crawlctl test` finds, and what its child process is asked.
import type { Definition, Json } from './definition.js';

/** What a definition makes of a URL. */
export interface UrlVerdict {
  /** Whether a crawl that came upon it would fetch it, robots.txt aside. */
  readonly wanted: boolean;
  /** The part of the definition that takes it, such as `start_urls` or `rules[2]`. */
  readonly rule: string | null;
  readonly callback: string | null;
  readonly follow: boolean;
  /** Why it is not wanted. */
  readonly reason: string | null;
}

export interface TestedLink {
  readonly url: string;
  readonly followed: boolean;
  readonly rule: string | null;
  readonly callback: string | null;
  /** Why it is not followed. */
  readonly reason: string | null;
}

export interface TestedResponse {
  readonly url: string;
  readonly status: number;
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly bytes: number;
  readonly milliseconds: number;
}

export interface UrlTest {
  readonly url: string;
  readonly startedAt: string;
  readonly endedAt: string;
  readonly verdict: UrlVerdict;
  /** For the last URL that was asked for. */
  readonly robots: 'allowed' | 'forbidden' | 'unavailable' | 'not-obeyed';
  readonly crawlDelaySeconds: number;
  readonly redirects: readonly { readonly url: string; readonly status: number; readonly to: string }[];
  /** Null when no page came. */
  readonly response: TestedResponse | null;
  /** The first 5,000; `linkCounts` counts them all. */
  readonly links: readonly TestedLink[];
  readonly linkCounts: { readonly found: number; readonly followed: number };
  readonly items: readonly Json[];
  readonly errors: readonly string[];
  readonly logs: readonly string[];
}

export interface ProbeOrder {
  /** `judge` only applies the rules, and sends no request. */
  readonly task: 'test' | 'judge';
  readonly definition: Definition;
  readonly url: string;
  readonly callback?: string;
  readonly refusePrivate?: boolean;
}

export type ProbeReply = { readonly result: UrlTest | UrlVerdict } | { readonly error: string };
