// Reads the options of batches, recrawls and searches as people type them. `label` names the flag or field in errors.

import { UserError } from '../../errors/user-error.js';
import type { RetentionPolicy } from '../../model/page-lists.js';
import { primaryLanguage } from '../../text/language.js';
import { webUrl } from '../../text/web-url.js';
import { shortened } from '../../text/wording.js';

const MAX_TAGS = 50;
const MAX_TAG_CHARACTERS = 100;
const STORE_ROUTE = '/api/v1/crawl/store';

function refuse(label: string, typed: string, remedy: string): never {
  throw new UserError(`${label}: ${JSON.stringify(shortened(typed, 80))} is not ${remedy}`);
}

export function tidyTags(tags: readonly string[]): string[] {
  return [
    ...new Set(
      tags.map((tag) =>
        tag
          .replace(/[\s\p{Cc}]+/gu, ' ')
          .trim()
          .toLowerCase(),
      ),
    ),
  ].filter(Boolean);
}

export function parseTags(typed: string, label: string): string[] {
  const tags = tidyTags(typed.split(','));
  if (tags.length <= MAX_TAGS && tags.every((tag) => tag.length <= MAX_TAG_CHARACTERS)) return tags;
  throw new UserError(
    `${label}: give at most ${MAX_TAGS} tags of up to ${MAX_TAG_CHARACTERS} characters, between commas`,
  );
}

export function parsePolicy(typed: string, label: string): RetentionPolicy {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/(?<=.)[- ]/g, '_');
  if (text === 'permanent' || text === 'session_only') return text;
  const days = /^([1-9]\d{0,4})_?(?:d|days?)?$/.exec(text)?.[1];
  return days
    ? `${Number(days)}_days`
    : refuse(label, typed, 'a policy; use permanent, session_only or days, like 30d');
}

export function parseLanguages(typed: string, label: string): string[] {
  const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  return typed.split(',').map((part) => {
    const code = primaryLanguage(part);
    return code !== null && names.of(code) ? code : refuse(label, part, 'a language code; write it like en, or de,fr');
  });
}

export function parseWebUrl(typed: string, label: string): string {
  return webUrl(typed) ?? refuse(label, typed, 'a URL; start it with http:// or https://');
}

/** The server's address, with or without the route. */
export function parseApiRoute(typed: string, label: string): string {
  const url = new URL(parseWebUrl(typed, label));
  if (url.username || url.password)
    throw new UserError(`${label}: leave out the login, and put the key in RAG_API_KEY`);
  url.pathname = url.pathname.replace(/(?:\/api\/v1(?:\/crawl\/store)?)?\/?$/, STORE_ROUTE);
  return url.href;
}
