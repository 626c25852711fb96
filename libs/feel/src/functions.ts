import Big from 'big.js';
import { FeelFunction, evaluate, toFeel } from 'feelin';
import { RE2JS } from 're2js';
import { calculate, compare, equal, negate, temporal } from './operators.js';
import type { Scope } from './scope.js';
import { FeelError, Lambda, Range, asType, fromDecimal, isContext, toDecimal, type Value } from './values.js';

/** Ours are those that must be exact, bounded or repeatable. The rest are feelin's. */
export function builtIn(name: string): Lambda | undefined {
  const known = FUNCTIONS.get(name);
  if (known || !/^[a-z@ ]+$/.test(name)) return known;
  const theirs = fromFeelin(name);
  if (theirs) FUNCTIONS.set(name, theirs);
  return theirs;
}

export function total(list: Value[], scope: Scope): Value {
  return list.length === 0 ? null : list.reduce((sum, item) => calculate('+', sum, item, scope), 0);
}

const define = (parameters: string, call: Lambda['call']) => new Lambda(parameters.split(', '), call);

const ofList = (call: (list: Value[], scope: Scope) => Value) =>
  define('list', (args, scope) => {
    const list = args.length === 1 && Array.isArray(args[0]) ? args[0] : args;
    scope.spend(list.length);
    return list.length === 0 ? null : call(list, scope);
  });

const ofNumbers = (parameters: string, call: (a: Big, b: Big) => Big | boolean | null) =>
  define(parameters, ([first, second = 0], scope) => {
    scope.spend(25);
    const [a, b] = [toDecimal(first), toDecimal(second)];
    const result = a && b ? call(a, b) : null;
    return result instanceof Big ? fromDecimal(result) : result;
  });

const rounding = (mode: (n: Big) => Big.RoundingMode) =>
  ofNumbers('n, scale', (n, scale) =>
    scale.abs().gt(300) ? null : n.round(Math.trunc(scale.toNumber()), mode(n)),
  );

/** Texts that all spell decimals are amounts, and are ordered as numbers. */
function sorted(list: Value[], scope: Scope): Value[] | null {
  const items = list.every((item) => toDecimal(item)) ? list.map((item) => asType(item, 'number')) : list;
  if (items.some((item) => compare(item, items[0] ?? null, scope) === null)) return null;
  return items.toSorted((a, b) => compare(a, b, scope) ?? 0);
}

function distinct(list: Value[], scope: Scope): Value[] {
  return list.filter((item, at) => list.findIndex((other) => equal(item, other, scope)) === at);
}

/** RE2 never backtracks, so the cost of a match is known before it is tried. */
const ofPattern = (parameters: string, call: (pattern: RE2JS, text: string, third: string) => Value) =>
  define(parameters, (args, scope) => {
    const [text, source, third] = args;
    if (typeof text !== 'string' || typeof source !== 'string' || source.length > 1_000) return null;
    const flags = args[parameters.split(', ').indexOf('flags')];
    const pattern = RE2JS.compile(typeof flags === 'string' && flags ? `(?${flags})${source}` : source);
    const extra = typeof third === 'string' ? third : '';
    scope.spend(((text.length + 100) * (pattern.programSize() + extra.length)) / 50);
    return call(pattern, text, extra);
  });

const FUNCTIONS = new Map<string, Lambda>(
  Object.entries({
    not: define('negand', ([value]) => negate(value)),
    now: define('', (_, { now }) => toFeel(new Date(now)) as Value),
    today: define('', (_, scope) => temporal('date(a)', toFeel(new Date(scope.now)) as Value, null, scope)),
    'date and time': define('from, time', ([from = null, time = null], scope) =>
      temporal(time === null ? 'date and time(a)' : 'date and time(a, b)', from, time, scope),
    ),
    number: define('from, grouping separator, decimal separator', ([from, grouping, point]) => {
      let text = from;
      if (typeof text === 'string' && typeof grouping === 'string') text = text.replaceAll(grouping, '');
      if (typeof text === 'string' && typeof point === 'string') text = text.replace(point, '.');
      const decimal = toDecimal(text);
      return decimal ? fromDecimal(decimal) : null;
    }),
    sum: ofList(total),
    product: ofList((list, scope) => list.reduce((a, b) => calculate('*', a, b, scope), 1)),
    mean: ofList((list, scope) => calculate('/', total(list, scope), list.length, scope)),
    min: ofList((list, scope) => sorted(list, scope)?.[0] ?? null),
    max: ofList((list, scope) => sorted(list, scope)?.at(-1) ?? null),
    median: ofList((list, scope) => {
      const middle = sorted(list, scope)?.slice((list.length - 1) >> 1, (list.length >> 1) + 1) ?? [];
      return calculate('/', total(middle, scope), middle.length, scope);
    }),
    decimal: rounding(() => Big.roundHalfEven),
    floor: rounding((n) => (n.lt(0) ? Big.roundUp : Big.roundDown)),
    ceiling: rounding((n) => (n.lt(0) ? Big.roundDown : Big.roundUp)),
    'round up': rounding(() => Big.roundUp),
    'round down': rounding(() => Big.roundDown),
    'round half up': rounding(() => Big.roundHalfUp),
    'round half down': ofNumbers('n, scale', (n, scale) => {
      if (scale.abs().gt(300)) return null;
      const places = Math.trunc(scale.toNumber());
      const [down, up] = [n.round(places, Big.roundDown), n.round(places, Big.roundUp)];
      return up.minus(n).abs().lt(n.minus(down).abs()) ? up : down;
    }),
    abs: define('n', ([n = null], scope) => {
      const decimal = toDecimal(n);
      return decimal ? fromDecimal(decimal.abs()) : temporal('abs(a)', n, null, scope);
    }),
    modulo: ofNumbers('dividend, divisor', (a, b) => (b.eq(0) ? null : a.mod(b).plus(b).mod(b))),
    matches: ofPattern('input, pattern, flags', (pattern, text) => pattern.matcher(text).find()),
    replace: ofPattern('input, pattern, replacement, flags', (pattern, text, by) =>
      pattern.matcher(text).replaceAll(by),
    ),
    split: ofPattern('string, delimiter', (pattern, text) => pattern.split(text, -1)),
    'list contains': define('list, element', ([list, element = null], scope) =>
      Array.isArray(list) ? list.some((item) => equal(item, element, scope)) : null,
    ),
    'distinct values': define('list', ([list], scope) =>
      Array.isArray(list) ? distinct(list, scope) : null,
    ),
    union: define('list', (lists, scope) => (scope.weigh(lists) ? distinct(lists.flat(), scope) : null)),
    'get value': define('m, key', ([context, key]) =>
      isContext(context) && typeof key === 'string' && Object.hasOwn(context, key)
        ? (context[key] ?? null)
        : null,
    ),
    'get or else': define('value, default', ([value, otherwise]) => value ?? otherwise ?? null),
    'is defined': define('value', ([value = null]) => value !== null),
  }),
);

function fromFeelin(name: string): Lambda | undefined {
  let found: unknown;
  try {
    found = evaluate(name).value;
  } catch {
    return undefined;
  }
  if (typeof found !== 'function') return undefined;
  const { $args: parameters = [] } = found as { $args?: string[] };
  const theirs = new FeelFunction(found as () => unknown, parameters);
  return new Lambda(parameters, (args, scope) => {
    const weights = args.map((arg) => scope.weigh(arg));
    // These two can do, or make, far more than they are given.
    if (name === 'string join') scope.spend((weights[0] ?? 0) * (weights[1] ?? 0));
    if (name === 'mode') scope.spend((weights[0] ?? 0) ** 2 / 50);
    if (name === 'string' && args[0] instanceof Big) return args[0].toFixed();
    const result = (theirs.invoke(args.map((arg) => forFeelin(arg, scope))) ?? null) as Value;
    const failed = isContext(result) && result.constructor.name === 'InvocationFailure';
    return failed || (typeof result === 'number' && !Number.isFinite(result)) ? null : result;
  });
}

function forFeelin(value: Value, scope: Scope): unknown {
  if (value instanceof Big) return value.toNumber();
  if (value instanceof Lambda)
    return new FeelFunction((...args: Value[]) => value.call(args, scope), value.parameters);
  if (!(value instanceof Range)) return value;
  const { start, end } = value;
  if (!start || !end) throw new FeelError('This function needs a range with two ends.');
  return temporal(
    `${start.included ? '[' : '('}a..b${end.included ? ']' : ')'}`,
    start.value,
    end.value,
    scope,
  );
}
