import type { Definition } from '../model/definition.js';
import { isValidName, NAME_RULE } from '../text/names.js';
import { unknownFromWarnings } from './computed-values.js';
import { crossCheck } from './cross-checks.js';
import { isObject, type Problem, quoted, wordProblems } from './problem.js';
import { definitionSchema } from './schema/definition.js';
import { type Parsed, parseWith } from './schema/issues.js';
import { factsOf, type SpiderFacts, salvagedFacts } from './spider-facts.js';
import { unknownSettingWarnings } from './unknown-settings.js';

export interface CheckedDefinition {
  /** The name that it claims, where that is a usable one. */
  readonly name: string | null;
  /** Null when it has problems. */
  readonly definition: Definition | null;
  readonly problems: readonly Problem[];
  readonly facts: SpiderFacts;
}

function refused(path: string[], message: string): Parsed<Definition> {
  return { problems: [{ path, message }] };
}

function parseDefinition(input: unknown, defaultName: string | undefined): Parsed<Definition> {
  if (Array.isArray(input)) return refused([], 'holds a list; give each spider its own file, or use crawlctl import');
  const parsed = parseWith(definitionSchema, input);
  if (parsed.problems) return parsed;
  const { $schema: _editorHint, name = defaultName, ...rest } = parsed.value;
  if (name === undefined) return refused(['name'], 'is missing; add it');
  if (!isValidName(name)) {
    return refused(['name'], `is missing, and the file's name ${quoted(name)} cannot be one; ${NAME_RULE}`);
  }
  const problems = crossCheck(rest);
  return problems.length > 0 ? { problems } : { value: { name, ...rest } };
}

/** Validates one definition. `source` says in messages where it is. */
export function checkDefinition(input: unknown, source: string, defaultName?: string): CheckedDefinition {
  const { value: definition, problems } = parseDefinition(input, defaultName);
  if (problems) {
    const claimed = isObject(input) && typeof input.name === 'string' ? input.name.trim() : defaultName;
    const name = claimed !== undefined && isValidName(claimed) ? claimed : null;
    return {
      name,
      definition: null,
      problems,
      facts: { ...salvagedFacts(input), invalid: wordProblems(source, problems) },
    };
  }
  const warnings = [...unknownSettingWarnings(definition.settings), ...unknownFromWarnings(definition)];
  const facts = { ...factsOf(definition, source), ...(warnings.length > 0 && { warnings }) };
  return { name: definition.name, definition, problems: [], facts };
}
