import type Big from 'big.js';
import {
  ExpressionError,
  isDecimal,
  isNumeric,
  mismatch,
  toBoolean,
  toDecimal,
  type Value,
} from './values.js';

/** From the loosest binding to the tightest. */
export const BINARY_LEVELS: readonly (readonly BinaryOperator[])[] = [
  ['||'],
  ['&&'],
  ['==', '!='],
  ['<', '>', '<=', '>='],
  ['+', '-'],
  ['*', '/', '%'],
];
export const UNARY = ['-', '!', 'empty'] as const;

export type UnaryOperator = (typeof UNARY)[number];
export type BinaryOperator = keyof typeof STRICT | '&&' | '||';

type Operation = (left: Value, right: Value) => Value;

const MAX_DIGITS = 200;

/** The operators that evaluate both sides. */
export const STRICT = {
  '==': equal,
  '!=': (left, right) => !equal(left, right),
  '<': (left, right) => compare(left, right) < 0,
  '>': (left, right) => compare(left, right) > 0,
  '<=': (left, right) => compare(left, right) <= 0,
  '>=': (left, right) => compare(left, right) >= 0,
  '+': arithmetic((a, b) => a.plus(b)),
  '-': arithmetic((a, b) => a.minus(b)),
  '*': arithmetic((a, b) => a.times(b)),
  '/': arithmetic((a, b) => a.div(divisor(b))),
  '%': arithmetic((a, b) => a.mod(divisor(b))),
} satisfies Record<string, Operation>;

export function applyUnary(operator: UnaryOperator, operand: Value): Value {
  if (operator === '-') return STRICT['-'](0, operand);
  return operator === '!' ? !toBoolean(operand) : isEmpty(operand);
}

export function isEmpty(value: Value): boolean {
  if (value === null || value === '') return true;
  return typeof value === 'object' && !isDecimal(value) && Object.keys(value).length === 0;
}

export function equal(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (left === null || right === null) return false;
  if (isNumeric(left) || isNumeric(right)) return toDecimal(left).eq(toDecimal(right));
  if (typeof left === 'boolean' || typeof right === 'boolean') return toBoolean(left) === toBoolean(right);
  return sameJson(left, right);
}

function sameJson(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return left === right;
  const members = new Map(Object.entries(right));
  return (
    Array.isArray(left) === Array.isArray(right) &&
    Object.keys(left).length === members.size &&
    Object.entries(left).every(([key, value]) => sameJson(value, members.get(key)))
  );
}

/** NaN when only one side is null, which makes every comparison false. */
function compare(left: Value, right: Value): number {
  if (left === right) return 0;
  if (left === null || right === null) return NaN;
  if (isNumeric(left) || isNumeric(right)) return toDecimal(left).cmp(toDecimal(right));
  if (typeof left !== 'string') throw mismatch('a number or text', left);
  if (typeof right !== 'string') throw mismatch('a number or text', right);
  return left < right ? -1 : 1;
}

/** Always worked out exactly. The result is a number only if both sides were, and it is in the safe range. */
function arithmetic(operate: (left: Big, right: Big) => Big): Operation {
  return (left, right) => {
    const result = operate(toDecimal(left), toDecimal(right));
    if (result.c.length > MAX_DIGITS || Math.abs(result.e) > MAX_DIGITS) {
      throw new ExpressionError(`A number may have ${MAX_DIGITS} digits.`);
    }
    const plain = [left, right].every((side) => typeof side === 'number' || side === null);
    return plain && result.abs().lte(Number.MAX_SAFE_INTEGER) ? result.toNumber() + 0 : result;
  };
}

function divisor(value: Big): Big {
  if (value.eq(0)) throw new ExpressionError('Cannot divide by zero.');
  return value;
}
