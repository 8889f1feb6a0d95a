import type { PageNode } from '../page-tree.js';

export type Value = readonly PageNode[] | string | number | boolean;
export type ValueType = 'nodes' | 'string' | 'number' | 'boolean';

export interface Expression {
  readonly type: ValueType;
  /** Whether it calls `position()` or `last()`. */
  readonly positional?: boolean;
  /** Set on a number or string that is written out. */
  readonly constant?: number | string;
  evaluate(node: PageNode, position: number, size: number): Value;
}

type Scalar = Exclude<Value, object>;

const NUMBER = /^\s*-?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*$/;

export function asString(value: Value): string {
  if (typeof value === 'object') return value[0]?.text() ?? '';
  return typeof value === 'number' ? String(Number(value.toPrecision(15))) : String(value);
}

export function asNumber(value: Value): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  const text = asString(value);
  return NUMBER.test(text) ? Number(text) : Number.NaN;
}

export function asBoolean(value: Value): boolean {
  return typeof value === 'object' ? value.length > 0 : Boolean(value);
}

/** Refuses, while compiling, an expression that could never give nodes. */
export function nodesOf(expression: Expression, user: string): (...at: [PageNode, number, number]) => PageNode[] {
  if (expression.type !== 'nodes') throw new Error(`${user} needs nodes, not a ${expression.type}`);
  return expression.evaluate as (...at: [PageNode, number, number]) => PageNode[];
}

export function areEqual(left: Scalar, right: Scalar): boolean {
  if (typeof left === 'boolean' || typeof right === 'boolean') return asBoolean(left) === asBoolean(right);
  if (typeof left === 'number' || typeof right === 'number') return asNumber(left) === asNumber(right);
  return left === right;
}

/** A comparison with a set of nodes holds if it holds for any of them. */
export function holdsForAny(left: Value, right: Value, holds: (left: Scalar, right: Scalar) => boolean): boolean {
  const scalars = (value: Value, other: Value): Scalar[] => {
    if (typeof value !== 'object') return [value];
    return typeof other === 'boolean' ? [value.length > 0] : value.map((node) => node.text());
  };
  const rights = scalars(right, left);
  return scalars(left, right).some((one) => rights.some((other) => holds(one, other)));
}
