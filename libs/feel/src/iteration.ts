import type { Compiled } from './compile.js';
import type { Scope } from './scope.js';
import { nameOf, part, type Syntax } from './syntax.js';
import { FeelError, isContext, type Value } from './values.js';

/** A scope for each combination of `a in list, b in 1..3`. */
export function iterations(
  syntax: Syntax,
  compile: (syntax: Syntax) => Compiled,
): (scope: Scope) => Iterable<Scope> {
  const loops = syntax.parts.map((loop) => ({
    name: nameOf(part(loop, 0)),
    bounds: part(loop, 2)
      .parts.filter(({ name }) => name !== '..')
      .map(compile),
  }));
  return function* each(scope: Scope, depth = 0): Generator<Scope> {
    const loop = loops[depth];
    if (!loop) {
      yield scope;
      return;
    }
    for (const item of itemsOf(loop.bounds.map((bound) => bound(scope)))) {
      scope.spend(2);
      yield* each(scope.with({ [loop.name]: item }), depth + 1);
    }
  };
}

function* itemsOf([first = null, last]: Value[]): Generator<Value> {
  if (last === undefined) return yield* listOf(first);
  if (
    typeof first !== 'number' ||
    typeof last !== 'number' ||
    !Number.isInteger(first) ||
    !Number.isInteger(last)
  ) {
    throw new FeelError('A loop runs from one whole number to another.');
  }
  const step = first <= last ? 1 : -1;
  for (let item = first; item !== last + step; item += step) yield item;
}

/** `list[2]` and `list[-1]` pick an item. `list[item > 2]` keeps those that pass. */
export function filter(target: Compiled, selector: Compiled): Compiled {
  return (scope) => {
    const value = target(scope);
    if (value === null) return null;
    const list = listOf(value);
    const select = (item: Value) => selector(scope.with({ item }).with(isContext(item) ? item : {}));
    const first = select(list[0] ?? null);
    if (typeof first === 'number')
      return first === 0 ? null : (list.at(first > 0 ? first - 1 : first) ?? null);
    return list.filter((item, index) => (index === 0 ? first : select(item)) === true);
  };
}

function listOf(value: Value): Value[] {
  if (value === null) return [];
  return Array.isArray(value) ? value : [value];
}
