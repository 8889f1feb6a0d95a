import { isIPv6 } from 'node:net';
import * as z from 'zod';
import { UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import { isValidName, NAME_RULE } from '../../text/names.js';
import { quoted } from '../problem.js';
import { defaultsShape, spiderSafetyChecks } from './defaults.js';
import { callback, jsonSource, sectionExtract } from './extraction.js';
import { duration, jobShape } from './job-keys.js';
import {
  anyText,
  css,
  flag,
  integer,
  keys,
  listOf,
  named,
  oneOf,
  passes,
  pattern,
  positiveCount,
  text,
  webUrl,
  xpath,
} from './values.js';

/** People paste a URL, a port or a wildcard where a domain is meant. Gives '' for what holds no domain. */
function domainIn(typed: string): string {
  const bare = typed.trim().replace(/^(?:https?:\/\/)?(?:\*?\.)?/i, '');
  const url = `http://${isIPv6(bare) ? `[${bare}]` : bare}`;
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  return /[*,;]/.test(host) ? '' : host;
}

const domain = z
  .string()
  .refine((typed) => domainIn(typed) !== '', {
    error: ({ input }) => `${quoted(input)} is not a domain; write one to an entry, like "news.example"`,
  })
  .overwrite(domainIn);

const name = z
  .string()
  .trim()
  .refine(isValidName, { error: ({ input }) => `${quoted(input)} is not a spider name; ${NAME_RULE}` });

/** Elsewhere a bare number is seconds. Here people would mean days, and miss every correction. */
function checkAge(typed: string | number): void {
  if (Number(typed) > 0)
    throw new UserError(`${quoted(typed)} needs a unit; write it like "${Number(typed)}d" or "12h"`);
}

const MAX_GLOB_LENGTH = 2000;
const glob = text
  .refine((typed) => typed.trim() !== '!', 'makes an exception for nothing; put a glob after the !')
  .refine((typed) => typed.length <= MAX_GLOB_LENGTH, `is over ${MAX_GLOB_LENGTH} characters; shorten it`);

const linkScope = {
  deny: listOf(pattern).optional().describe('Regular expressions for URLs to leave alone'),
  restrict_css: listOf(css).optional().describe('Take links only from these parts of a page'),
  restrict_xpaths: listOf(xpath).optional().describe('The same as restrict_css, by XPath'),
  tags: listOf(text).optional().describe('The elements that hold links; a and area by default'),
  follow: flag.optional().describe('Follow the links on these pages; true by default'),
  priority: integer.optional().describe('Higher rules are tried first'),
};

const urlPatterns = listOf(pattern).optional().describe('Regular expressions, searched anywhere in the URL');
const rule = keys({
  allow: urlPatterns,
  callback: text.optional().describe('parse_article, or a key of callbacks; without one these pages give no item'),
  ...linkScope,
});
const section = keys({
  match: urlPatterns,
  json: jsonSource.optional().describe('These pages are JSON'),
  extract: sectionExtract.optional().describe('"auto" for an article, or the fields of an item'),
  schedule: defaultsShape.schedule.describe('When an incremental spider reads these pages again'),
  ...linkScope,
});

const shape = {
  $schema: z.string().optional().describe('The schema that an editor checks this file against'),
  name: name.optional().describe("The file's name by default"),
  description: anyText.optional().describe('A note'),
  source_url: anyText.optional().describe('A note'),
  active: flag.optional().describe('false leaves it out of whole-project runs'),
  priority: integer.optional().describe('Higher starts first'),
  after: listOf(name).optional().describe('Spiders that must succeed first, if they are running too'),
  tags: listOf(text).optional().describe('For --tag'),
  ...jobShape,
  idFields: listOf(text).optional().describe('The fields that tell an item from the others, in place of its URL'),
  revisit: duration
    .superRefine(passes(checkAge))
    .optional()
    .describe('An incremental spider reads again the items that are younger than this, like 3d; 0 is never'),
  preset: oneOf('articles').optional().describe("Find the site's articles; every other key overrides it"),
  allowed_domains: listOf(domain).optional().describe("With their subdomains; the start URLs' hosts by default"),
  start_urls: listOf(webUrl).optional().describe('Where the crawl starts'),
  extraUrls: listOf(webUrl).optional().describe('More pages to fetch in each crawl; they do not widen its domains'),
  exclusionPatterns: listOf(glob).optional().describe('Globs for whole URLs to leave alone; ! makes an exception'),
  maxUrls: positiveCount.optional().describe('Stop after this many pages; overrides CLOSESPIDER_PAGECOUNT'),
  rules: listOf(rule).optional().describe('Which links to follow, and which pages to extract'),
  sections: listOf(section).optional().describe('Shorthand for rules and their callbacks'),
  callbacks: named(callback).optional().describe('What to extract, under the names that rules give'),
  ...defaultsShape,
  safetyChecks: spiderSafetyChecks.optional().describe('When to hold a crawl instead of publishing it'),
};

export const DEFINITION_KEYS: readonly string[] = Object.keys(shape);

export const definitionSchema: z.ZodType<Partial<Definition> & { $schema?: string }> = keys(shape);
