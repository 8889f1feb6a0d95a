// Turns ScrapAI's rows into a definition as its JSON files have it. A column that an older schema lacks is absent.
import { ARTICLE_CALLBACK } from '../../model/definition.js';
import { parsedJson } from '../../text/parsed-json.js';
import { isObject } from '../problem.js';
import type { Row } from './source.js';

function parsedOr(text: string, otherwise: () => unknown): unknown {
  const parsed = parsedJson(text);
  return parsed === undefined ? otherwise() : parsed;
}

function jsonColumn(value: unknown): unknown {
  return typeof value === 'string' ? parsedOr(value, () => value) : value;
}

const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };

/** Older versions stored lists and objects as Python prints them. */
function pythonAsJson(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|\b(?:True|False|None)\b/g, (token, inner?: string) => {
    if (inner === undefined) return PYTHON_WORDS[token] ?? token;
    return `"${inner.replace(/\\.|"/g, (part) => (part === "\\'" ? "'" : part === '"' ? '\\"' : part))}"`;
  });
}

function settingValue({ value, type }: Row): unknown {
  if (typeof value !== 'string') return value;
  if (value === 'None' && type === 'str') return value;
  const isPython = /^(?:[[{]|(?:True|False|None)$)/.test(value);
  return parsedOr(value, () => (isPython ? parsedOr(pythonAsJson(value), () => value) : value));
}

/** ScrapAI stores no callback for a template that has its default one. */
function settingOf(row: Row): unknown {
  const value = settingValue(row);
  if (row.key !== 'GENERATED_URLS' || !Array.isArray(value)) return value;
  return value.map((one) => (isObject(one) ? { ...one, callback: one.callback ?? ARTICLE_CALLBACK } : one));
}

function ruleOf(row: Row): Row {
  return {
    allow: jsonColumn(row.allow_patterns) ?? null,
    deny: jsonColumn(row.deny_patterns) ?? null,
    restrict_css: jsonColumn(row.restrict_css) ?? null,
    restrict_xpaths: jsonColumn(row.restrict_xpaths) ?? null,
    tags: jsonColumn(row.tags) ?? null,
    callback: row.callback || null,
    follow: row.follow ?? null,
    priority: row.priority || null,
  };
}

export function definitionFromRows(spider: Row, rules: readonly Row[], settings: readonly Row[]): Row {
  return {
    name: spider.name,
    source_url: spider.source_url ?? null,
    // ScrapAI runs only the rows where this is true, so a NULL is inactive.
    active: 'active' in spider ? (spider.active ?? false) : null,
    allowed_domains: jsonColumn(spider.allowed_domains) ?? null,
    start_urls: jsonColumn(spider.start_urls) ?? null,
    rules: rules.map(ruleOf),
    callbacks: jsonColumn(spider.callbacks_config) ?? null,
    settings: Object.fromEntries(settings.map((row) => [row.key, settingOf(row)])),
  };
}
