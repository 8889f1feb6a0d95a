import { inDocumentOrder } from './axes.js';
import { areEqual, asBoolean, asNumber, type Expression, holdsForAny, nodesOf } from './xpath-values.js';

type Operator = (left: Expression, right: Expression) => Expression;

const logical =
  (decidedBy: boolean): Operator =>
  (left, right) => ({
    type: 'boolean',
    evaluate: (...at) => (asBoolean(left.evaluate(...at)) === decidedBy ? decidedBy : asBoolean(right.evaluate(...at))),
  });

const comparison =
  (holds: Parameters<typeof holdsForAny>[2]): Operator =>
  (left, right) => ({
    type: 'boolean',
    evaluate: (...at) => holdsForAny(left.evaluate(...at), right.evaluate(...at), holds),
  });

export const arithmetic =
  (calculate: (left: number, right: number) => number): Operator =>
  (left, right) => ({
    type: 'number',
    evaluate: (...at) => calculate(asNumber(left.evaluate(...at)), asNumber(right.evaluate(...at))),
  });

export function union(left: Expression, right: Expression): Expression {
  const sides = [nodesOf(left, '"|"'), nodesOf(right, '"|"')];
  return { type: 'nodes', evaluate: (...at) => inDocumentOrder(sides.flatMap((side) => side(...at))) };
}

/** From the loosest binding to the tightest. */
export const OPERATOR_LEVELS: readonly ReadonlyMap<string, Operator>[] = [
  new Map([['or', logical(true)]]),
  new Map([['and', logical(false)]]),
  new Map([
    ['=', comparison(areEqual)],
    ['!=', comparison((left, right) => !areEqual(left, right))],
  ]),
  new Map([
    ['<', comparison((left, right) => asNumber(left) < asNumber(right))],
    ['<=', comparison((left, right) => asNumber(left) <= asNumber(right))],
    ['>', comparison((left, right) => asNumber(left) > asNumber(right))],
    ['>=', comparison((left, right) => asNumber(left) >= asNumber(right))],
  ]),
  new Map([
    ['+', arithmetic((left, right) => left + right)],
    ['-', arithmetic((left, right) => left - right)],
  ]),
  new Map([
    ['*', arithmetic((left, right) => left * right)],
    ['div', arithmetic((left, right) => left / right)],
    ['mod', arithmetic((left, right) => left % right)],
  ]),
];
