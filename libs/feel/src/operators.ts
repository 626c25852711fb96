import type Big from 'big.js';
import { evaluate } from 'feelin';
import type { Scope } from './scope.js';
import {
  DIGITS,
  Decimal,
  Range,
  asType,
  fromDecimal,
  isContext,
  isNumber,
  isTemporal,
  toDecimal,
  typeOf,
  type Value,
} from './values.js';

/** What a division, or a question to feelin, costs beside a plain step. */
const DEAR = 25;

export function calculate(operator: string, left: Value, right: Value, scope: Scope): Value {
  if (isTemporal(left) || isTemporal(right)) return temporal(`a ${operator} b`, left, right, scope);
  if (operator === '+' && typeof left === 'string' && typeof right === 'string') {
    scope.spend((left.length + right.length) / 100);
    return left + right;
  }
  const [a, b] = [toDecimal(left), toDecimal(right)];
  if (!a || !b) return null;
  if (operator === '+') return fromDecimal(a.plus(b));
  if (operator === '-') return fromDecimal(a.minus(b));
  scope.spend(operator === '*' ? 2 : DEAR);
  if (operator === '*') return fromDecimal(a.times(b));
  if (operator === '/') return b.eq(0) ? null : fromDecimal(a.div(b));
  return power(a, b, scope);
}

/** Only a fractional exponent, whose result is seldom a decimal at all, is worked out in floating point. */
function power(base: Big, exponent: Big, scope: Scope): Value {
  if (!exponent.round().eq(exponent) || exponent.abs().gt(1e9)) {
    const result = base.toNumber() ** exponent.toNumber();
    return Number.isFinite(result) ? fromDecimal(new Decimal(result)) : null;
  }
  let result = new Decimal(1);
  for (const bit of exponent.abs().toNumber().toString(2)) {
    scope.spend(DEAR);
    result = result
      .times(result)
      .times(bit === '1' ? base : 1)
      .prec(DIGITS + 10);
  }
  const whole = fromDecimal(result);
  return exponent.lt(0) ? calculate('/', 1, whole, scope) : whole;
}

/** Below, at or above zero; null if the two cannot be ordered. */
export function compare(left: Value, right: Value, scope: Scope): number | null {
  if (typeof left === 'number' && typeof right === 'number') return Math.sign(left - right);
  if (isNumber(left) || isNumber(right)) {
    const [a, b] = [toDecimal(left), toDecimal(right)];
    return a && b ? a.cmp(b) : null;
  }
  if (typeof left === 'string' && typeof right === 'string') {
    scope.spend(Math.min(left.length, right.length) / 1000);
    return left < right ? -1 : Number(left > right);
  }
  const [a, b] = [asType(left, typeOf(right)), asType(right, typeOf(left))];
  if (!isTemporal(a) || !isTemporal(b)) return null;
  const order = 'if a < b then -1 else if a > b then 1 else if a = b then 0 else null';
  return temporal(order, a, b, scope) as number | null;
}

export function equal(left: Value, right: Value, scope: Scope): boolean | null {
  scope.spend(1);
  if (left === null || right === null || left === right) return left === right;
  if (typeof left === 'boolean' && typeof right === 'boolean') return false;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => equal(item, right[at] ?? null, scope));
  }
  if (isContext(left) && isContext(right)) {
    const [names, others] = [Object.keys(left), Object.keys(right)];
    scope.spend(names.length + others.length);
    const same = (name: string) =>
      Object.hasOwn(right, name) && equal(left[name] ?? null, right[name] ?? null, scope);
    return names.length === others.length && names.every(same);
  }
  const order = compare(left, right, scope);
  return order === null ? null : order === 0;
}

export function relate(operator: string, left: Value, right: Value, scope: Scope): boolean | null {
  if (operator === '=') return equal(left, right, scope);
  if (operator === '!=') return negate(equal(left, right, scope));
  const order = compare(left, right, scope);
  if (order === null) return null;
  return order === 0 ? operator.endsWith('=') : order < 0 === operator.startsWith('<');
}

/** Whether `value` is in a range or a list, or else equals `wanted`. */
export function isIn(value: Value, wanted: Value, scope: Scope): boolean | null {
  if (wanted instanceof Range) {
    const { start, end } = wanted;
    return all([
      !start || relate(start.included ? '>=' : '>', value, start.value, scope),
      !end || relate(end.included ? '<=' : '<', value, end.value, scope),
    ]);
  }
  if (!Array.isArray(wanted)) return equal(value, wanted, scope) ?? false;
  return equal(value, wanted, scope) === true || wanted.some((item) => isIn(value, item, scope));
}

export function negate(value: Value | undefined): boolean | null {
  return typeof value === 'boolean' ? !value : null;
}

export function all(values: Value[]): boolean | null {
  return values.includes(false) ? false : values.every((value) => value === true) || null;
}

export function any(values: Value[]): boolean | null {
  return negate(all(values.map(negate)));
}

/** Dates, times and durations are feelin's. */
export function temporal(expression: string, a: Value, b: Value, scope: Scope): Value {
  scope.spend(20 * DEAR);
  return (evaluate(expression, { a, b }).value as Value | undefined) ?? null;
}
