import type { Definition } from '../../model/definition.js';
import { VERSION } from '../../model/version.js';

const OWN_TOKEN = 'parallel-crawl';
export const OWN_USER_AGENT: string = `${OWN_TOKEN}/${VERSION}`;

/** The user agent that the definition asks for, if it asks for one. */
export function chosenUserAgent({ settings = {} }: Definition): string | undefined {
  const header = Object.entries(settings.DEFAULT_REQUEST_HEADERS ?? {}).find(([name]) => /^user-agent$/i.test(name));
  return header?.[1] || settings.USER_AGENT || undefined;
}

export function userAgentOf(definition: Definition): string {
  return chosenUserAgent(definition) ?? OWN_USER_AGENT;
}

/** The name to look for in robots.txt. An agent that names only a browser still obeys the rules written for us. */
export function robotsTokenOf(definition: Definition): string {
  const agent = userAgentOf(definition);
  const token = /compatible;\s*(?!MSIE)([\w.-]+)/i.exec(agent)?.[1] ?? /^\s*([\w.-]+)/.exec(agent)?.[1];
  return token === undefined || token.toLowerCase() === 'mozilla' ? OWN_TOKEN : token;
}
