import { readFileSync, statSync } from 'node:fs';
// The package's main entry is UMD, which cannot be bundled.
import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import { explainStorageFault } from '../errors/storage-fault.js';
import { UserError } from '../errors/user-error.js';
import { MB } from '../model/units.js';
import { decodeText } from './decode-text.js';
import { MAX_DEFINITION_MB, MAX_NESTING, TOO_DEEP } from './json-limits.js';
import { quoted } from './problem.js';
import { isNoteKey } from './spellings.js';

const SYNTAX_REMEDIES: Record<string, string> = {
  InvalidSymbol: 'put text in straight double quotes, and write true, false and null in lower case',
  PropertyNameExpected: 'a key in double quotes must come here; remove the comma before it if nothing follows',
  ValueExpected: 'a value must come here; remove the comma before it if nothing follows',
  ColonExpected: 'add the missing colon',
  CommaExpected: 'add the missing comma before this',
  CloseBraceExpected: 'add the missing }',
  CloseBracketExpected: 'add the missing ]',
  EndOfFileExpected: 'remove what follows the end, or put several definitions in a list',
  InvalidCommentToken: 'JSON has no comments; remove this one, or make it a "_comment" key',
  UnexpectedEndOfString: 'add the missing double quote',
  InvalidEscapeCharacter: 'write each backslash twice, as in "\\\\d+"',
  InvalidUnicode: 'write each backslash twice, or four hex digits after \\u',
  InvalidCharacter: 'write a tab or line break inside quotes as \\t or \\n',
};

function remedyFor(fault: string, token: string): string {
  if (fault === 'InvalidSymbol' && token.startsWith('```')) return 'remove the lines of ``` around it';
  if (fault === 'InvalidSymbol' && /[\p{Zs}\p{Cf}]/u.test(token)) {
    return 'a no-break space or an invisible character stands here; replace it with a plain space';
  }
  return SYNTAX_REMEDIES[fault] ?? 'correct this value';
}

/** A file's text, however an editor encoded it. `label` names the file in errors. */
export function readJsonText(path: string, label: string, maxMb: number = MAX_DEFINITION_MB): string {
  const tooLarge = `${label}: larger than the limit of ${maxMb} MB; split it up`;
  try {
    if (statSync(path).size > maxMb * MB) throw new UserError(tooLarge);
    return decodeText(readFileSync(path), label);
  } catch (error) {
    throw explainStorageFault(error, label);
  }
}

/** Lines and columns count from 1. */
export interface SyntaxFault {
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

const ENOUGH = Symbol('enough faults');

/** The first fault of each line, since the others mostly follow from it. A repeated key is one. */
export function syntaxFaults(text: string, most: number): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const open: Set<string>[] = [];
  const fail = (line: number, column: number, message: string): void => {
    if (faults.at(-1)?.line !== line + 1) faults.push({ line: line + 1, column: column + 1, message });
    if (faults.length >= most || message === TOO_DEEP) throw ENOUGH;
  };
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push(new Set()) > MAX_NESTING) fail(line, column, TOO_DEEP);
  };
  const leave = (): void => void open.pop();
  const visitor: JSONVisitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty(key, _offset, _length, line, column) {
      if (open.at(-1)?.has(key) && !isNoteKey(key)) fail(line, column, `${quoted(key)} is given twice; keep one`);
      open.at(-1)?.add(key);
    },
    onError(code, offset, length, line, column) {
      const remedy = remedyFor(printParseErrorCode(code), text.slice(offset, offset + length));
      fail(line, column, `not valid JSON; ${remedy}`);
    },
  };
  try {
    visit(text, visitor, { disallowComments: true });
  } catch (thrown) {
    if (thrown !== ENOUGH) throw thrown;
  }
  return faults;
}

/** JSON.parse, but a fault has a line, a column and a remedy, and a repeated key is not silently lost. */
export function parseJson(text: string, label: string): unknown {
  if (text.trim() === '') throw new UserError(`${label}: is empty; write a JSON object in it, or remove it`);
  const [fault] = syntaxFaults(text, 1);
  if (fault) throw new UserError(`${label}: line ${fault.line}, column ${fault.column}: ${fault.message}`);
  return JSON.parse(text);
}
