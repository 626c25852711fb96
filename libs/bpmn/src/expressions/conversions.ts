import Big from 'big.js';
import { isJsonObject } from '../json.js';
import type { Callable } from './library.js';
import { isNumeric, numberLiteral, toBoolean, toDecimal, toJson, toText, type Value } from './values.js';

const on =
  (method: (target: Value, argument: Value) => Value): Callable =>
  (_, target = null, argument = null) =>
    method(target, argument);

/** Jackson's `asText(fallback)` and its kin give the fallback where there is no value. */
const converting = (convert: (value: Value) => Value) =>
  on((target, fallback) => convert(target ?? fallback));

const whole = converting((value) => numberLiteral(toDecimal(value).round(0, Big.roundDown).toFixed()));
const number = converting((value) => numberLiteral(toDecimal(value).toFixed()));

const BY_NAMES: Record<string, Callable> = {
  'intValue longValue asInt asLong': whole,
  'doubleValue floatValue asDouble': number,
  decimalValue: converting(toDecimal),
  'booleanValue asBoolean': converting(toBoolean),
  asText: converting((value) => (typeof toJson(value) === 'object' ? '' : toText(value))),
  textValue: on((target) => (typeof target === 'string' ? target : null)),
  toPlainString: on((target) => toDecimal(target).toFixed()),
  abs: on((target) => (typeof target === 'number' ? Math.abs(target) : toDecimal(target).abs())),
  signum: on((target) => toDecimal(target).cmp(0)),
  compareTo: on((target, other) => {
    if (typeof target !== 'string' || typeof other !== 'string')
      return toDecimal(target).cmp(toDecimal(other));
    return Number(target > other) - Number(target < other);
  }),
  'isNull isMissingNode': on((target) => target === null),
  isArray: on((target) => Array.isArray(target)),
  isObject: on((target) => isJsonObject(toJson(target))),
  isTextual: on((target) => typeof target === 'string'),
  isNumber: on(isNumeric),
};

/** The methods of Java's numbers and Jackson's nodes that models use. None of them loses a digit to a float. */
export const CONVERSIONS = Object.entries(BY_NAMES).flatMap(([names, callable]) =>
  names.split(' ').map((name): [string, Callable] => [name, callable]),
);
