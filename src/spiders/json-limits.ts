import type { FieldPath, Problem } from './problem.js';

export const MAX_NESTING = 40;
export const MAX_DEFINITION_MB = 16;
export const MAX_IMPORT_MB = 64;

export const TOO_DEEP: string = `nested more than ${MAX_NESTING} levels deep; flatten it`;

/** What must be ruled out before any other code walks or copies a value. */
export function unsafeShape(value: unknown, path: FieldPath = []): Problem | null {
  if (typeof value !== 'object' || value === null) return null;
  if (path.length >= MAX_NESTING) return { path: path.slice(0, 3), message: TOO_DEEP };
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === '__proto__') return { path: [...path, key], message: 'cannot be a key; rename or remove it' };
    const problem = typeof child === 'object' ? unsafeShape(child, [...path, key]) : null;
    if (problem) return problem;
  }
  return null;
}
