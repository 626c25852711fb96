import { isJsonObject, type Json } from '../json.js';
import { TRANSIENT } from '../stepper/state.js';
import { CONVERSIONS } from './conversions.js';
import { DATE_METHODS, formatDate, partOfDate } from './dates.js';
import { DECISION_FUNCTIONS } from './decision-functions.js';
import { STRICT, equal, isEmpty } from './operators.js';
import { TEXT_METHODS, onText } from './text.js';
import { ExpressionError, isDecimal, mismatch, toDecimal, toJson, toText, type Value } from './values.js';

/** All that an expression can reach. */
export interface Scope {
  /** Undefined if there is no such variable. */
  variable(name: string): Json | undefined;
  /** The members of `execution`. */
  readonly execution: Readonly<Record<string, Json>>;
  /** The members of `task`, in a task's listener. It has the methods of `execution`. */
  readonly task?: Json;
  readonly now: number;
  /** Who is acting, if a person is. */
  readonly actor?: string | null;
  variables?(): Json;
  setVariable?(name: string, value: Json, type?: string): void;
  /** These two concern only the innermost scope. */
  localVariable?(name: string): Json | undefined;
  setLocal?(name: string, value: Json): void;
  removeVariable?(name: string): void;
}

export type Callable = (scope: Scope, ...args: Value[]) => Value;

const valueOf = (scope: Scope, name: Value = null) => scope.variable(toText(name)) ?? null;

const comparing =
  (operator: '<' | '>' | '<=' | '>='): Callable =>
  (scope, name, other = null) =>
    STRICT[operator](valueOf(scope, name), other);

const holding = (scope: Scope, name: Value | undefined) => (item: Value) =>
  valueOf(scope, name) !== null && METHODS.get('contains')?.(scope, valueOf(scope, name), item) === true;

/** Flowable's `vars:` functions, by each of their names. They take a variable's name, and allow for its absence. */
const ON_VARIABLES: Record<string, Callable> = {
  get: valueOf,
  getOrDefault: (scope, name, fallback = null) => valueOf(scope, name) ?? fallback,
  'exists exist': (scope, name) => valueOf(scope, name) !== null,
  'isEmpty empty': (scope, name) => isEmpty(valueOf(scope, name)),
  'isNotEmpty notEmpty': (scope, name) => !isEmpty(valueOf(scope, name)),
  'equals ==': (scope, name, other = null) => equal(valueOf(scope, name), other),
  'notEquals !=': (scope, name, other = null) =>
    valueOf(scope, name) !== null && !equal(valueOf(scope, name), other),
  contains: (scope, name, ...items) => items.every(holding(scope, name)),
  containsAny: (scope, name, ...items) => items.some(holding(scope, name)),
  'lowerThan lessThan <': comparing('<'),
  'lowerThanOrEquals lessThanOrEquals lte': comparing('<='),
  'greaterThan >': comparing('>'),
  'greaterThanOrEquals gte': comparing('>='),
};

export const FUNCTIONS = new Map<string, Callable>([
  ['decimal', (_, value = null) => toDecimal(value)],
  ['now', ({ now }) => new Date(now).toISOString()],
  ['dateTime', ({ now }) => new Date(now).toISOString()],
  ['currentUser', ({ actor }) => actor ?? null],
  ...DECISION_FUNCTIONS,
  ...Object.entries(ON_VARIABLES).flatMap(([names, callable]) =>
    names.split(' ').map((name): [string, Callable] => [`vars:${name}`, callable]),
  ),
]);

const onExecution =
  (method: (scope: Scope, argument: string, value: Json) => Value): Callable =>
  (scope, target, argument = null, value = null) => {
    if (target !== scope.execution && !(scope.task && target === scope.task))
      throw new ExpressionError('Only "execution" has this method.');
    return method(scope, toText(argument), toJson(value));
  };

/** The first argument of each is the value that it is called on. */
export const METHODS = new Map<string, Callable>([
  ['equals', (_, target = null, other = null) => typeof target === typeof other && equal(target, other)],
  [
    'toString',
    (_, target = null, pattern = null) =>
      pattern === null ? toText(target) : formatDate(target, toText(pattern)),
  ],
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
  ['path', (_, target = null, key = null) => memberIfAny(target, key)],
  ['hasNonNull', (_, target = null, key = null) => memberIfAny(target, key) !== null],
  ['has', (_, target = null, key = null) => isCollection(target) && Object.hasOwn(target, toText(key))],
  ['keySet', (_, target = null) => Object.keys(collection(target))],
  ['values', (_, target = null) => Object.values(collection(target))],
  ['getVariableLocal', onExecution((scope, name) => scope.localVariable?.(name) ?? null)],
  ['hasVariableLocal', onExecution((scope, name) => scope.localVariable?.(name) !== undefined)],
  ['setVariableLocal', onExecution((scope, name, value) => (writable(scope).setLocal(name, value), null))],
  ['getVariable', onExecution((scope, name) => scope.variable(name) ?? null)],
  ['getVariables', onExecution((scope) => scope.variables?.() ?? {})],
  ['hasVariable', onExecution((scope, name) => scope.variable(name) !== undefined)],
  ['setVariable', onExecution((scope, name, value) => (writable(scope).setVariable(name, value), null))],
  ['getTransientVariable', onExecution((scope, name) => scope.variable(name) ?? null)],
  [
    'setTransientVariable',
    onExecution((scope, name, value) => (writable(scope).setVariable(name, value, TRANSIENT), null)),
  ],
  ['removeVariable', onExecution((scope, name) => (writable(scope).removeVariable(name), null))],
  ...TEXT_METHODS,
  ...CONVERSIONS,
  ...DATE_METHODS,
]);

/** The member that a Java getter such as `getName` or `isOpen` stands for. */
export function propertyOf(method: string): string | undefined {
  const [, first, rest = ''] = /^(?:get|is)(\p{Lu})(.*)$/u.exec(method) ?? [];
  return first && method !== 'getClass' && !METHODS.has(method) ? first.toLowerCase() + rest : undefined;
}

function writable(scope: Scope): Required<Scope> {
  if (!scope.setVariable) throw new ExpressionError('No variable can be changed from here.');
  return scope as Required<Scope>;
}

/** As in JUEL, a missing member is null, and so is any member of null. Nothing inherited is reachable. */
export function member(target: Value, key: Value): Json {
  if (target === null) return null;
  if (typeof target === 'string') return partOfDate(target, toText(key));
  const members = collection(target);
  if (Array.isArray(members)) return members[toDecimal(key).toNumber()] ?? null;
  const name = toText(key);
  return Object.hasOwn(members, name) ? (members[name] ?? null) : null;
}

/** As Jackson's `path`, it never fails. */
function memberIfAny(target: Value, key: Value): Json {
  const fits = isCollection(target) && (!Array.isArray(target) || typeof key === 'number');
  return fits ? member(target, key) : null;
}

function isCollection(value: Value): value is Json[] | Record<string, Json> {
  return !isDecimal(value) && (Array.isArray(value) || isJsonObject(value));
}

function collection(value: Value): Json[] | Record<string, Json> {
  if (isCollection(value)) return value;
  throw mismatch('a list or an object', value);
}
