// What is wrong with a text that a caller offers in place of a spider's file, and what the caller may not change.
import type { Definition } from '../../../model/definition.js';
import type { DefinitionProblem } from '../../../model/definition-text.js';
import type { ProjectConfig } from '../../../model/project.js';
import { checkDefinition } from '../../../spiders/check-definition.js';
import { syntaxFaults } from '../../../spiders/json-file.js';
import { MAX_VALUES, unsafeShape } from '../../../spiders/json-limits.js';
import { readLoosely, type Token, treeOf } from '../../../spiders/loose-json.js';
import { type FieldPath, isObject, quoted, valueAt, wordPath, writtenPart } from '../../../spiders/problem.js';
import { asList } from '../../../spiders/spellings.js';
import { canStart, NO_START } from '../../../spiders/unsupported.js';
import { grouped } from '../../../text/wording.js';
import { type GuardedSpider, type Refusal, refusalsOf, refusedKeys, refusing } from '../guard/change-guard.js';
import { guardedSpider } from '../guard/guarded-spider.js';
import { OF_SCRAPY, OPERATORS } from '../guard/operator-keys.js';
import { baredSecrets, type MaskedText, maskedText, unmaskedText } from './masked-text.js';
import { laterProblems, salvaged } from './salvage.js';

export interface TextContext {
  readonly file: MaskedText;
  /** The name of a definition that gives none: its file's. */
  readonly defaultName: string;
  /** The spider's name, and any other that its faulty file claims and is free to take. */
  readonly names: readonly [string, ...string[]];
  readonly defaults: ProjectConfig;
  readonly projectSecrets: readonly string[];
  readonly isListed: boolean;
  readonly allowPrivate: boolean;
}

export interface JudgedText {
  readonly problems: readonly DefinitionProblem[];
  readonly warnings: readonly string[];
  /** With its secrets back in it. Null if there is any problem. */
  readonly accepted: { readonly text: string; readonly definition: Definition } | null;
}

const MOST_PROBLEMS = 100;
/** Equal to nothing that a caller can send. */
const UNKNOWABLE = Symbol('out of place');

function fixedKeys({ isAddition }: Pick<GuardedSpider, 'isAddition'>): FieldPath[] {
  // No definition may have hooks, so a file is mended by taking them out.
  return [...(isAddition ? OF_SCRAPY : []), ...OPERATORS.filter(([key]) => key !== 'hooks')];
}

export function writtenIn({ real, parses, tokens }: Pick<MaskedText, 'real' | 'parses' | 'tokens'>): unknown {
  const written = parses ? JSON.parse(real) : treeOf(tokens);
  return unsafeShape(written) ? treeOf(tokens) : written;
}

function guarded({ file, names: [name], defaults, isListed }: TextContext): GuardedSpider {
  const written = writtenIn(file);
  const isGiven = (key: string): boolean => (asList(valueAt(written, [key]) || []) as unknown[]).length > 0;
  const valid = guardedSpider(salvaged(written, name, []), defaults, isListed);
  const isAddition = valid.isAddition && !isGiven('start_urls') && !isGiven('command');
  const fixed = fixedKeys({ isAddition });
  const definition = salvaged(written, name, fixed);
  // Where the brackets are wrong, one of the operator's keys may seem to be elsewhere, and must not be lost for that.
  for (const path of file.isSound ? [] : fixed.filter(([key]) => key !== 'name')) {
    const key = String(path.at(-1));
    const isElsewhere = (token: Token): boolean =>
      token.text.replace(/[: ]{1,9}$/, '') === key && token.kind !== 'value' && token.path.join() !== path.join();
    if (!file.tokens.some(isElsewhere)) continue;
    const value = path.length > 1 ? { ...definition.settings, [key]: UNKNOWABLE } : UNKNOWABLE;
    Object.assign(definition, { [String(path[0])]: value });
  }
  return { ...valid, definition, isAddition, secrets: file.secrets };
}

/** Gives each its line in the text that was sent, and the words that the sender saw in place of a secret. */
function placed(refusals: readonly Refusal[], sent: string, real: unknown): DefinitionProblem[] {
  const { tokens } = readLoosely(sent);
  const tree = treeOf(tokens);
  const places = new Map<string, Token>();
  for (const token of tokens.toReversed())
    if (token.kind !== 'comment' && token.kind !== 'stray') places.set(JSON.stringify(token.path), token);
  return refusals.slice(0, MOST_PROBLEMS).map(({ code, path, message }) => {
    const place = writtenPart(tree, path);
    const { line = 1, start = 0 } = places.get(JSON.stringify(place)) ?? {};
    const column = start - sent.slice(0, start).lastIndexOf('\n');
    const [value, seen] = [valueAt(real, place), valueAt(tree, place)];
    const isHidden = typeof seen === 'string' && value !== seen && value !== undefined;
    const words = isHidden ? message.replaceAll(quoted(value), () => quoted(seen)) : message;
    return { code, line, column, path: wordPath(path), message: words };
  });
}

function misnamed(input: unknown, { names, defaultName }: TextContext): Refusal[] {
  const given = valueAt(input, ['name']) || defaultName;
  if (typeof given !== 'string' || names.includes(given.trim())) return [];
  const message = `must be ${quoted(names[0])}, under which this spider's data is kept; another name can be given only on the server`;
  return [{ code: 'forbidden_change', path: ['name'], message }];
}

function contentOf(
  input: unknown,
  context: TextContext,
): { refusals: Refusal[]; definition: Definition | null; warnings: readonly string[] } {
  const { names, defaults, defaultName, allowPrivate } = context;
  const [name] = names;
  const { definition, problems, facts } = checkDefinition(input, name, defaultName);
  if (!isObject(input) || unsafeShape(input))
    return { refusals: refusing('invalid_config', problems), definition, warnings: [] };
  const spider = guarded(context);
  const refusals = misnamed(input, context);
  if (definition) {
    refusals.push(...refusalsOf(spider, { ...definition, name }, allowPrivate));
    const hadStart = canStart(spider.definition, defaults);
    const needsStart = !spider.isListed && !hadStart && !canStart(definition, defaults);
    // Scrapy knows settings that we do not.
    const warnings = spider.isAddition
      ? []
      : [...(facts.warnings ?? []), ...(needsStart ? [`start_urls: ${NO_START.message}`] : [])];
    return { refusals, definition, warnings };
  }
  const hasNewHooks = input.hooks && !valueAt(writtenIn(context.file), ['hooks']);
  const changed = { ...salvaged(input, name, fixedKeys(spider)), ...(hasNewHooks ? { hooks: input.hooks } : {}) };
  const faults = [...problems, ...laterProblems(input, problems, name)];
  refusals.push(...refusedKeys(spider, changed));
  refusals.push(
    ...refusing(
      'invalid_config',
      faults.filter(({ path }) => !(hasNewHooks && path[0] === 'hooks')),
    ),
  );
  return { refusals, definition, warnings: [] };
}

/** The work for a token grows with its depth. */
function isTooIntricate(text: string): boolean {
  const { tokens } = readLoosely(text);
  return tokens.length > MAX_VALUES || tokens.reduce((steps, { path }) => steps + path.length, 0) > 4 * MAX_VALUES;
}

/** `sent` has LF for its line ends. The problems are in the order of their lines. */
export function judgeText(sent: string, context: TextContext): JudgedText {
  const { file, projectSecrets } = context;
  if (isTooIntricate(sent)) {
    const message = `has over ${grouped(MAX_VALUES)} keys and values, or thousands that are nested deeply; edit it on the server`;
    return {
      problems: [{ code: 'invalid_config', line: 1, column: 1, path: '', message }],
      warnings: [],
      accepted: null,
    };
  }
  const syntax = syntaxFaults(sent, MOST_PROBLEMS).map(
    (fault): DefinitionProblem => ({ code: 'invalid_config', path: '', ...fault }),
  );
  const { text, problems: masks } = unmaskedText(sent, file);
  const draft = maskedText(text, projectSecrets);
  // What the parts of a text with wrong brackets or quotes belong to is anybody's guess.
  if (syntax.length > 0 && !draft.isSound) return { problems: syntax, warnings: [], accepted: null };
  const input = draft.parses ? JSON.parse(text) : treeOf(draft.tokens);
  const { refusals, definition, warnings } = contentOf(input, context);
  const ofMasks = refusing('invalid_config', [...masks, ...(syntax.length > 0 ? [] : baredSecrets(sent, draft, file))]);
  const problems = [...syntax, ...placed([...ofMasks, ...refusals], sent, input)]
    .sort((one, other) => one.line - other.line || one.column - other.column)
    .slice(0, MOST_PROBLEMS);
  return { problems, warnings, accepted: definition && problems.length === 0 ? { text, definition } : null };
}
