import { basename } from 'node:path';
import { UserError } from '../errors/user-error.js';
import { type CheckedDefinition, checkDefinition } from './check-definition.js';
import { stemOf } from './definition-folder.js';
import { parseJson, readJsonText } from './json-file.js';

/** A file that cannot be read or parsed is one more invalid definition, not an error. */
export function readDefinitionFile(path: string, label: string): CheckedDefinition {
  try {
    return checkDefinition(parseJson(readJsonText(path, label), label), label, stemOf(basename(path)));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name: null, definition: null, problems: [], facts: { invalid: error.message } };
  }
}
