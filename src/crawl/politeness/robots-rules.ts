import robotsParser from 'robots-parser';

export interface RobotsRules {
  allows(url: string): boolean;
  readonly crawlDelaySeconds: number;
}

export const NO_RULES: RobotsRules = { allows: () => true, crawlDelaySeconds: 0 };

// The package's types declare an ES default export, but it is a CommonJS function.
const parse = robotsParser as unknown as typeof robotsParser.default;

/** What one origin's robots.txt says to the crawler with this product token. */
export function parseRobots(origin: string, body: Uint8Array, token: string): RobotsRules {
  const robots = parse(`${origin}/robots.txt`, new TextDecoder().decode(body));
  return {
    allows: (url) => robots.isAllowed(url, token) !== false || url === `${origin}/robots.txt`,
    crawlDelaySeconds: Math.max(0, robots.getCrawlDelay(token) ?? 0),
  };
}
