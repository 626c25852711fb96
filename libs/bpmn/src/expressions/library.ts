import { isJsonObject, type Json } from '../json.js';
import { equal, isEmpty } from './operators.js';
import { ExpressionError, isDecimal, mismatch, toDecimal, toText, type Value } from './values.js';

/** All that an expression can reach. */
export interface Scope {
  /** Undefined if there is no such variable. */
  variable(name: string): Json | undefined;
  /** The members of `execution`. */
  readonly execution: Readonly<Record<string, Json>>;
  readonly now: number;
}

type Callable = (scope: Scope, ...args: Value[]) => Value;

export const FUNCTIONS = new Map<string, Callable>([
  ['decimal', (_, value = null) => toDecimal(value)],
  ['now', ({ now }) => new Date(now).toISOString()],
]);

const onText =
  (method: (text: string, argument: string) => Value): Callable =>
  (_, target = null, argument = null) => {
    if (typeof target !== 'string') throw mismatch('text', target);
    return method(target, toText(argument));
  };

const onExecution =
  (method: (scope: Scope, argument: string) => Value): Callable =>
  (scope, target, argument = null) => {
    if (target !== scope.execution) throw new ExpressionError('Only "execution" has this method.');
    return method(scope, toText(argument));
  };

/** The first argument of each is the value that it is called on. */
export const METHODS = new Map<string, Callable>([
  ['equals', (_, target = null, other = null) => typeof target === typeof other && equal(target, other)],
  ['toString', (_, target = null) => toText(target)],
  ['isEmpty', (_, target = null) => isEmpty(target)],
  ['size', (_, target = null) => Object.keys(collection(target)).length],
  ['get', (_, target = null, key = null) => member(target, key)],
  ['containsKey', (_, target = null, key = null) => Object.hasOwn(collection(target), toText(key))],
  [
    'contains',
    (scope, target = null, item = null) =>
      Array.isArray(target)
        ? target.some((held) => typeof held === typeof item && equal(held, item))
        : onText((text, part) => text.includes(part))(scope, target, item),
  ],
  ['length', onText((text) => text.length)],
  ['trim', onText((text) => text.trim())],
  ['toLowerCase', onText((text) => text.toLowerCase())],
  ['toUpperCase', onText((text) => text.toUpperCase())],
  ['startsWith', onText((text, start) => text.startsWith(start))],
  ['endsWith', onText((text, end) => text.endsWith(end))],
  ['equalsIgnoreCase', onText((text, other) => text.toLowerCase() === other.toLowerCase())],
  ['getVariable', onExecution((scope, name) => scope.variable(name) ?? null)],
  ['hasVariable', onExecution((scope, name) => scope.variable(name) !== undefined)],
  ['getProcessInstanceId', onExecution(({ execution }) => execution.processInstanceId ?? null)],
  [
    'getProcessInstanceBusinessKey',
    onExecution(({ execution }) => execution.processInstanceBusinessKey ?? null),
  ],
]);

/** As in JUEL, a missing member is null, and so is any member of null. Nothing inherited is reachable. */
export function member(target: Value, key: Value): Json {
  if (target === null) return null;
  const members = collection(target);
  if (Array.isArray(members)) return members[toDecimal(key).toNumber()] ?? null;
  const name = toText(key);
  return Object.hasOwn(members, name) ? (members[name] ?? null) : null;
}

function collection(value: Value): Json[] | Record<string, Json> {
  if (!isDecimal(value) && (Array.isArray(value) || isJsonObject(value))) return value;
  throw mismatch('a list or an object', value);
}
