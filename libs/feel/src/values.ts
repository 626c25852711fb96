import type { Json } from '@countersign/handlers';
import Big from 'big.js';
import { FeelDate, FeelDateTime, FeelDuration, FeelTime, parseDate, parseDateTime, parseTime } from 'feelin';
import type { Scope } from './scope.js';

export class FeelError extends Error {}

type Temporal = FeelDate | FeelTime | FeelDateTime | FeelDuration;

/** A `number` stands for the decimal that it prints as. A decimal that no `number` prints as is a `Big`. */
export type Value = string | number | boolean | null | Big | Temporal | Range | Lambda | Value[] | Context;

export interface Context {
  [name: string]: Value;
}

/** An end that is left out is unbounded. */
export class Range {
  constructor(
    readonly start?: { value: Value; included: boolean },
    readonly end?: { value: Value; included: boolean },
  ) {}
}

export class Lambda {
  constructor(
    readonly parameters: string[],
    readonly call: (args: Value[], scope: Scope) => Value,
  ) {}
}

/** FEEL's numbers have 34 significant digits. */
export const DIGITS = 34;
const MAX_EXPONENT = 300;
export const Decimal = Big();
Decimal.DP = 2 * DIGITS;
Decimal.RM = Big.roundHalfEven;

export function fromDecimal(exact: Big): number | Big {
  if (Math.abs(exact.e) > MAX_EXPONENT) throw new FeelError(`A number's exponent may reach ${MAX_EXPONENT}.`);
  const rounded = exact.prec(DIGITS, Big.roundHalfEven);
  const number = Number(rounded.toString()) || 0;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && rounded.eq(number) ? number : rounded;
}

export function isNumber(value: Value): value is number | Big {
  return typeof value === 'number' || value instanceof Big;
}

/** Amounts travel as decimal strings, so such text counts as a number wherever one is needed. */
export function toDecimal(value: Value | undefined = null): Big | undefined {
  const readable = isNumber(value) || (typeof value === 'string' && /^-?\d{1,60}(\.\d{1,60})?$/.test(value));
  return readable ? new Decimal(value) : undefined;
}

export function isTemporal(value: Value): value is Temporal {
  return [FeelDate, FeelTime, FeelDateTime, FeelDuration].some((kind) => value instanceof kind);
}

export function isContext(value: Value | undefined): value is Context {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return !(isNumber(value) || isTemporal(value) || value instanceof Range || value instanceof Lambda);
}

export function typeOf(value: Value): string {
  if (value === null) return 'Null';
  if (isNumber(value)) return 'number';
  if (typeof value !== 'object') return typeof value;
  if (Array.isArray(value)) return 'list';
  if (value instanceof FeelDate) return 'date';
  if (value instanceof FeelTime) return 'time';
  if (value instanceof FeelDateTime) return 'date and time';
  if (value instanceof FeelDuration) return 'duration';
  if (value instanceof Range) return 'range';
  return value instanceof Lambda ? 'function' : 'context';
}

/** Reads text as the number, date or time that it spells. Anything else stays as it is. */
export function asType(value: Value, type: string): Value {
  if (typeof value !== 'string') return value;
  if (['number', 'integer', 'long', 'double'].includes(type)) {
    const decimal = toDecimal(value);
    return decimal ? fromDecimal(decimal) : value;
  }
  if (type === 'time') return parseTime(value) ?? value;
  if (!['date', 'dateTime', 'date and time'].includes(type)) return value;
  return (type === 'date' && !value.includes('T') ? parseDate(value) : parseDateTime(value)) ?? value;
}

/** A number that JSON would round leaves as a decimal string. */
export function toJson(value: Value, scope: Scope): Json {
  scope.spend(typeof value === 'string' ? 1 + value.length / 100 : 1);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Big) return value.toFixed();
  if (isTemporal(value)) return value.toString();
  if (Array.isArray(value)) return value.map((item) => toJson(item, scope));
  if (!isContext(value)) throw new FeelError(`A ${typeOf(value)} cannot be a result.`);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, toJson(member, scope)]));
}
