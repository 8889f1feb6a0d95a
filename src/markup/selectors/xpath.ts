// XPath 1.0, parsed straight into closures. The `xpath` package builds each node set in quadratic time, and finds
// an unknown function only when a page reaches it.

import type { Query } from '../page-tree.js';
import { type Axis, isAxis, type NodeTest } from './axes.js';
import { functionCall } from './xpath-functions.js';
import { arithmetic, OPERATOR_LEVELS, union } from './xpath-operators.js';
import { ANY_DEPTH, absolutePath, anyNode, CONTEXT_NODE, filtered, path, type Step } from './xpath-paths.js';
import type { Expression, Value } from './xpath-values.js';

const NAME_PART = String.raw`[\p{L}_][\p{L}\p{N}\p{M}_.-]*`;
const TOKEN = new RegExp(
  String.raw`"[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|${NAME_PART}(?::${NAME_PART})?|//|::|\.\.|[!<>]=|\S`,
  'gu',
);
const NAME = /^[\p{L}_]/u;
const MAX_NESTING = 100;

const NODE_TYPES = new Map<string, NodeTest>([
  ['node', anyNode],
  ['text', (node) => node.kind === 'text'],
  ['comment', (node) => node.kind === 'comment'],
  ['processing-instruction', () => false],
]);

const constant = (value: string | number): Expression => ({
  type: typeof value === 'string' ? 'string' : 'number',
  constant: value,
  evaluate: () => value,
});

class Parser {
  private at = 0;
  private nesting = 0;

  constructor(private readonly tokens: readonly string[]) {}

  whole(): Expression {
    const expression = this.expression();
    if (this.peek()) throw this.unexpected('the end');
    return expression;
  }

  private peek(ahead = 0): string {
    return this.tokens[this.at + ahead] ?? '';
  }

  private take(): string {
    return this.tokens[this.at++] ?? '';
  }

  private accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.at++;
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) throw this.unexpected(`"${token}"`);
  }

  private unexpected(wanted: string): Error {
    const found = this.peek();
    if (found === '"' || found === "'") return new Error('a quote is never closed');
    return new Error(`expected ${wanted} but found ${found ? JSON.stringify(found) : 'the end'}`);
  }

  private expression(): Expression {
    if (++this.nesting > MAX_NESTING) throw new Error(`nested more than ${MAX_NESTING} deep`);
    const expression = this.operation(0);
    this.nesting--;
    return expression;
  }

  private operation(level: number): Expression {
    const operators = OPERATOR_LEVELS[level];
    if (!operators) return this.signed();
    let left = this.operation(level + 1);
    for (let operator = operators.get(this.peek()); operator; operator = operators.get(this.peek())) {
      this.take();
      const right = this.operation(level + 1);
      left = { ...operator(left, right), positional: left.positional || right.positional };
    }
    return left;
  }

  private signed(): Expression {
    let sign: number | undefined;
    while (this.accept('-')) sign = -(sign ?? 1);
    let operand = this.path();
    while (this.accept('|')) operand = union(operand, this.path());
    if (sign === undefined) return operand;
    return { ...arithmetic((left, right) => left * right)(constant(sign), operand), positional: operand.positional };
  }

  private path(): Expression {
    const primary = this.primary();
    if (primary) {
      const start = filtered(primary, this.predicates());
      const steps = this.laterSteps();
      return steps.length > 0 ? path(start, steps) : start;
    }
    if (this.peek() === '/' && !/^[\p{L}_*@.]/u.test(this.peek(1)) && this.take()) return absolutePath([]);
    if (this.peek() === '/' || this.peek() === '//') return absolutePath(this.laterSteps());
    return path(CONTEXT_NODE, [this.step(), ...this.laterSteps()]);
  }

  private primary(): Expression | null {
    const token = this.peek();
    if (/^["']./s.test(token)) return constant(this.take().slice(1, -1));
    if (/^\.?\d/.test(token)) return constant(Number(this.take()));
    if (token === '$') throw new Error(`the variable $${this.peek(1)} has no value`);
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    if (!NAME.test(token) || this.peek(1) !== '(' || NODE_TYPES.has(token)) return null;
    this.at += 2;
    const parameters: Expression[] = [];
    if (this.peek() !== ')') {
      do parameters.push(this.expression());
      while (this.accept(','));
    }
    this.expect(')');
    return functionCall(token, parameters);
  }

  private laterSteps(): Step[] {
    const steps: Step[] = [];
    while (this.peek() === '/' || this.peek() === '//') {
      if (this.take() === '//') steps.push(ANY_DEPTH);
      steps.push(this.step());
    }
    return steps;
  }

  private step(): Step {
    if (this.accept('.')) return { axis: 'self', test: anyNode, predicates: [] };
    if (this.accept('..')) return { axis: 'parent', test: anyNode, predicates: [] };
    const axis = this.axis();
    return { axis, test: this.nodeTest(axis), predicates: this.predicates() };
  }

  private axis(): Axis {
    if (this.accept('@')) return 'attribute';
    if (this.peek(1) !== '::') return 'child';
    const name = this.take();
    if (!isAxis(name)) throw new Error(`"${name}::" is not an axis; ::text and ::attr() belong in "css"`);
    this.take();
    return name;
  }

  private nodeTest(axis: Axis): NodeTest {
    const kind = axis === 'attribute' ? 'attribute' : 'element';
    if (this.accept('*')) return (node) => node.kind === kind;
    if (!NAME.test(this.peek())) throw this.unexpected('a name');
    const name = this.take();
    if (!this.accept('(')) return (node) => node.name === name && node.kind === kind;
    const test = NODE_TYPES.get(name);
    if (!test) throw new Error(`${name}() cannot be a step of a path; write ${name}(PATH)`);
    this.expect(')');
    return test;
  }

  private predicates(): Expression[] {
    const predicates: Expression[] = [];
    while (this.accept('[')) {
      predicates.push(this.expression());
      this.expect(']');
    }
    return predicates;
  }
}

/** As parsel spells them: numbers are Python's floats, and truth is 1 or 0. */
function spelled(value: Exclude<Value, object>): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? '1' : '0';
  return Number.isInteger(value) ? value.toFixed(1) : String(value).replace('Infinity', 'inf').toLowerCase();
}

/** Throws an Error that says in one line what is wrong. */
export function compileXpath(source: string): Query {
  const expression = new Parser(source.match(TOKEN) ?? []).whole();
  return (context) => {
    const value = expression.evaluate(context, 1, 1);
    return typeof value === 'object' ? value : [spelled(value)];
  };
}
