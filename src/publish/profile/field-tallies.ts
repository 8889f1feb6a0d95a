import type { ValueType } from '../../model/item-analysis.js';
import { isObject } from '../../spiders/problem.js';
import { shortened } from '../../text/wording.js';
import { ValueTally } from './value-tally.js';

const MAX_FIELDS = 1000;
const MAX_NESTING = 4;
const SAMPLE_LENGTH = 60;

export interface FieldTally {
  readonly name: string;
  /** The objects that it is a field of. */
  readonly parent: Shape;
  filled: number;
  emptyLists: number;
  readonly types: Map<ValueType, { count: number; url: string | null }>;
  sample: string | null;
  missingAt: string | null;
  emptyAt: string | null;
  readonly values: ValueTally;
  readonly shapes: Partial<Record<'.' | '[].', Shape>>;
}

/** The objects that stand at one place in the items. */
interface Shape {
  readonly prefix: string;
  count: number;
  firstUrl: string | null;
  readonly fields: Map<string, FieldTally>;
  /** Fields that every object so far has had. */
  readonly unbroken: Set<string>;
}

function newShape(prefix: string): Shape {
  return { prefix, count: 0, firstUrl: null, fields: new Map(), unbroken: new Set() };
}

/** A field that no object of `parent` has had so far. */
export function emptyField(name: string, parent: Shape): FieldTally {
  const counts = { filled: 0, emptyLists: 0, types: new Map(), shapes: {}, values: new ValueTally() };
  return { name, parent, ...counts, sample: null, missingAt: parent.firstUrl, emptyAt: null };
}

function typeOf(value: unknown): ValueType {
  if (typeof value === 'string') return 'text';
  return Array.isArray(value) ? 'list' : (typeof value as ValueType);
}

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && value.trim() === '');
}

/** Counts what each field holds, in memory that does not grow with the items. */
export class FieldTallies {
  readonly fields: FieldTally[] = [];
  truncated = false;
  readonly #root = newShape('');

  get items(): number {
    return this.#root.count;
  }

  add(item: Record<string, unknown>, url: string | null = typeof item.url === 'string' ? item.url : null): void {
    this.#addObject(this.#root, item, url, 1);
  }

  #addObject(shape: Shape, object: Record<string, unknown>, url: string | null, level: number): void {
    for (const key of shape.unbroken) {
      if (Object.hasOwn(object, key)) continue;
      shape.unbroken.delete(key);
      (shape.fields.get(key) as FieldTally).missingAt ??= url;
    }
    for (const key of Object.keys(object)) {
      const field = shape.fields.get(key) ?? this.#newField(shape, key);
      if (field) this.#addValue(field, object[key], url, level);
    }
    shape.count += 1;
    shape.firstUrl ??= url;
  }

  #newField(parent: Shape, key: string): FieldTally | null {
    this.truncated = this.fields.length >= MAX_FIELDS;
    if (this.truncated) return null;
    const field = emptyField(parent.prefix + key, parent);
    parent.fields.set(key, field);
    parent.unbroken.add(key);
    this.fields.push(field);
    return field;
  }

  #addValue(field: FieldTally, value: unknown, url: string | null, level: number): void {
    if (isBlank(value)) {
      field.missingAt ??= url;
      return;
    }
    const type = typeOf(value);
    const seen = field.types.get(type);
    if (seen) seen.count += 1;
    else field.types.set(type, { count: 1, url });
    if (Array.isArray(value) && value.length === 0) {
      field.emptyLists += 1;
      field.emptyAt ??= url;
      return;
    }
    field.filled += 1;
    field.values.add(value, url ?? undefined);
    if (typeof value !== 'object' && field.sample !== null) return;
    const members: unknown[] = Array.isArray(value) ? value : [value];
    if (typeof members[0] !== 'object') field.sample ??= shortened(members.slice(0, 5).join(', '), SAMPLE_LENGTH);
    if (typeof value !== 'object' || level >= MAX_NESTING) return;
    const joint = Array.isArray(value) ? '[].' : '.';
    for (const member of members.filter(isObject)) {
      field.shapes[joint] ??= newShape(field.name + joint);
      this.#addObject(field.shapes[joint], member, url, level + 1);
    }
  }
}
