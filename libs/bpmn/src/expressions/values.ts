import Big from 'big.js';
import type { Json } from '../json.js';

/** Inside an expression a decimal is exact. It leaves as a string, so an amount never becomes a float. */
export type Value = Json | Big;

export class ExpressionError extends Error {}

export class UnknownVariable extends ExpressionError {}

/** Bounded, so that no input makes arithmetic slow. */
const DECIMAL = /^-?\d{1,60}(\.\d{1,60})?$/;

export function isDecimal(value: Value): value is Big {
  return value instanceof Big;
}

export function isNumeric(value: Value): value is number | Big {
  return typeof value === 'number' || isDecimal(value);
}

/** A number, unless that would lose a digit. */
export function numberLiteral(text: string): Value {
  const exact = new Big(text);
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && exact.eq(number) ? number : exact;
}

export function toDecimal(value: Value): Big {
  if (isDecimal(value)) return value;
  if (typeof value === 'number' || (typeof value === 'string' && DECIMAL.test(value))) return new Big(value);
  if (value === null || value === '') return new Big(0);
  throw mismatch('a number', value);
}

export function toBoolean(value: Value): boolean {
  if (typeof value === 'boolean') return value;
  if (value === null) return false;
  if (typeof value === 'string') return value.toLowerCase() === 'true';
  throw mismatch('true or false', value);
}

export function toText(value: Value): string {
  const json = toJson(value);
  if (json === null) return '';
  return typeof json === 'object' ? JSON.stringify(json) : String(json);
}

export function toJson(value: Value): Json {
  return isDecimal(value) ? value.toFixed() : value;
}

/** Names the kind that was found and never the value, which may be personal and must stay out of logs. */
export function mismatch(expected: string, found: Value): ExpressionError {
  return new ExpressionError(`Expected ${expected}, but found ${kindOf(found)}.`);
}

function kindOf(value: Value): string {
  if (value === null) return 'null';
  if (isNumeric(value)) return 'a number';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? 'other text' : 'a boolean';
}
