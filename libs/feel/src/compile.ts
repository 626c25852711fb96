import { builtIn } from './functions.js';
import { filter, iterations } from './iteration.js';
import { all, any, calculate, isIn, relate, temporal } from './operators.js';
import type { Scope } from './scope.js';
import { nameOf, part, unquote, type Syntax } from './syntax.js';
import {
  Decimal,
  FeelError,
  Lambda,
  Range,
  asType,
  fromDecimal,
  isContext,
  isTemporal,
  typeOf,
  type Context,
  type Value,
} from './values.js';

export type Compiled = (scope: Scope) => Value;
export type Test = (value: Value, scope: Scope) => boolean | null;

export function compile(syntax: Syntax): Compiled {
  const form = FORMS[syntax.name];
  if (!form) throw new FeelError(`"${syntax.text.slice(0, 40)}" cannot be evaluated here.`);
  const evaluate = form(syntax, (index) => compile(part(syntax, index)));
  return (scope) => {
    scope.spend(1);
    return evaluate(scope);
  };
}

/** In a table's cell, an expression about `?`, or about the input's name, is a condition and not a value to equal. */
export function compileTests(tests: Syntax[], inCell = false): Test[] {
  return tests.map((test) => {
    const inner = part(test, 0);
    if (inner.name === 'SimplePositiveUnaryTest' && inner.parts.length === 2) {
      const [{ text: operator }, bound] = [part(inner, 0), compile(part(inner, 1))];
      return (value, scope) => relate(operator, value, bound(scope), scope);
    }
    const wanted = compile(inner);
    const explicit = mentionsInput(inner);
    return (value, scope) => {
      const result = wanted(inCell ? scope.with({ '?': value }) : scope);
      const isCondition = explicit || (inner.name !== 'BooleanLiteral' && typeof value !== 'boolean');
      return inCell && isCondition && typeof result === 'boolean' ? result : isIn(value, result, scope);
    };
  });
}

function mentionsInput({ name, parts }: Syntax): boolean {
  return name === '?' || parts.some(mentionsInput);
}

const constant = (value: Value) => () => value;

function named(syntax: Syntax): Compiled {
  const name = nameOf(syntax);
  return (scope) => scope.variable(name) ?? null;
}

const FORMS: Partial<Record<string, (syntax: Syntax, at: (index: number) => Compiled) => Compiled>> = {
  null: () => constant(null),
  BooleanLiteral: ({ text }) => constant(text === 'true'),
  NumericLiteral: ({ text }) => constant(fromDecimal(new Decimal(text.replace(/\s/g, '')))),
  StringLiteral: (syntax) => constant(unquote(syntax)),
  AtLiteral:
    ({ text }) =>
    (scope) =>
      temporal(text, null, null, scope),
  DateTimeLiteral: (syntax, at) => (syntax.parts.length === 1 ? at(0) : invocation(syntax)),
  FunctionInvocation: invocation,
  VariableName: named,
  '?': named,
  ParenthesizedExpression: (_, at) => at(1),
  FunctionBody: (_, at) => at(0),
  FilterExpression: (_, at) => filter(at(0), at(2)),
  List({ parts }) {
    const items = parts.slice(1, -1).map(compile);
    return (scope) => items.map((item) => item(scope));
  },
  Context({ parts }) {
    const entries = parts.slice(1, -1).map((entry) => {
      const key = part(part(entry, 0), 0);
      return [key.name === 'StringLiteral' ? unquote(key) : nameOf(key), compile(part(entry, 1))] as const;
    });
    return (scope) => {
      const context = Object.create(null) as Context;
      for (const [name, value] of entries) context[name] = value(scope.with(context));
      return { ...context };
    };
  },
  PathExpression(syntax, at) {
    const [target, name] = [at(0), nameOf(part(syntax, 2))];
    const member = (value: Value, scope: Scope): Value => {
      scope.spend(1);
      if (Array.isArray(value)) return value.map((item) => member(item, scope));
      if (isContext(value)) return Object.hasOwn(value, name) ? (value[name] ?? null) : null;
      const time = asType(value, 'date');
      return isTemporal(time) && /^[a-z ]+$/.test(name) && name !== 'value'
        ? temporal(`a.${name}`, time, null, scope)
        : null;
    };
    return (scope) => member(target(scope), scope);
  },
  ArithmeticExpression(syntax, at) {
    const [left, right] = [syntax.parts.length === 3 ? at(0) : constant(0), at(-1)];
    const operator = part(syntax, -2).text;
    return (scope) => calculate(operator, left(scope), right(scope), scope);
  },
  Conjunction(_, at) {
    const [left, right] = [at(0), at(2)];
    return (scope) => all([left(scope), right(scope)]);
  },
  Disjunction(_, at) {
    const [left, right] = [at(0), at(2)];
    return (scope) => any([left(scope), right(scope)]);
  },
  Comparison(syntax, at) {
    const [left, operator] = [at(0), part(syntax, 1).text];
    if (operator === 'in') {
      const tests = compileTests(syntax.parts.length === 3 ? [part(syntax, 2)] : part(syntax, 3).parts);
      return (scope) => {
        const value = left(scope);
        return any(tests.map((test) => test(value, scope)));
      };
    }
    const right = at(2);
    if (operator !== 'between') return (scope) => relate(operator, left(scope), right(scope), scope);
    const end = at(4);
    return (scope) =>
      all([relate('>=', left(scope), right(scope), scope), relate('<=', left(scope), end(scope), scope)]);
  },
  SimplePositiveUnaryTest(syntax, at) {
    if (syntax.parts.length === 1) return at(0);
    const [{ text: operator }, value] = [part(syntax, 0), at(1)];
    if (operator === '!=') throw new FeelError('"!=" needs something on its left.');
    return (scope) => {
      const bound = { value: value(scope), included: operator.endsWith('=') };
      return new Range(
        operator.startsWith('<') ? undefined : bound,
        operator.startsWith('>') ? undefined : bound,
      );
    };
  },
  Interval({ text }, at) {
    const [start, end] = [at(1), at(3)];
    return (scope) =>
      new Range(
        { value: start(scope), included: text.startsWith('[') },
        { value: end(scope), included: text.endsWith(']') },
      );
  },
  IfExpression({ parts }, at) {
    const [test, yes, no] = [at(1), at(3), parts.length > 5 ? at(5) : constant(null)];
    return (scope) => (test(scope) === true ? yes(scope) : no(scope));
  },
  ForExpression(syntax, at) {
    const [each, body] = [iterations(part(syntax, 1), compile), at(3)];
    return (scope) => {
      const results: Value[] = [];
      for (const inner of each(scope)) results.push(body(inner.with({ partial: results })));
      return [...results];
    };
  },
  QuantifiedExpression(syntax, at) {
    const [each, test] = [iterations(part(syntax, 1), compile), at(3)];
    const quantify = part(syntax, 0).text === 'some' ? any : all;
    return (scope) => quantify([...each(scope)].map((inner) => test(inner) === true));
  },
  InstanceOfExpression(syntax, at) {
    const [value, type] = [
      at(0),
      nameOf(part(syntax, 3))
        .replace(/\s*<.*/s, '')
        .replace(/.* duration$/, 'duration'),
    ];
    return (scope) => (type === 'Any' ? value(scope) !== null : typeOf(value(scope)) === type);
  },
  FunctionDefinition(syntax, at) {
    if (syntax.parts.some(({ name }) => name === 'external'))
      throw new FeelError('An external function cannot be run.');
    const [parameters, body] = [part(syntax, 2).parts.map((parameter) => nameOf(part(parameter, 0))), at(-1)];
    return (scope) =>
      new Lambda(parameters, (args) =>
        body(scope.with(Object.fromEntries(parameters.map((name, index) => [name, args[index] ?? null])))),
      );
  },
};

function invocation(syntax: Syntax): Compiled {
  const [callee, { name: kind, parts }] = [part(syntax, 0), part(syntax, 2)];
  const byName = ['VariableName', 'SpecialFunctionName', 'DateTimeConstructor'].includes(callee.name);
  const [own, standard] = byName ? [named(callee), builtIn(nameOf(callee))] : [compile(callee)];
  const names = kind === 'NamedParameters' ? parts.map((parameter) => nameOf(part(parameter, 0))) : undefined;
  const args = parts.map((arg) => compile(names ? part(arg, 1) : arg));
  return (scope) => {
    const found = own(scope);
    const target = found instanceof Lambda ? found : standard;
    if (!target) throw new FeelError(`There is no function "${callee.text.slice(0, 40)}".`);
    const values = args.map((arg) => arg(scope));
    if (!names) return target.call(values, scope);
    if (names.some((name) => !target.parameters.includes(name))) return null;
    const given = target.parameters.findLastIndex((name) => names.includes(name)) + 1;
    return target.call(
      target.parameters.slice(0, given).map((name) => values[names.indexOf(name)] ?? null),
      scope,
    );
  };
}
