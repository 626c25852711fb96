import type { Json } from '../json.js';
import { FUNCTIONS, METHODS, member, propertyOf, type Scope } from './library.js';
import { STRICT, applyUnary } from './operators.js';
import { parseTemplate, type Syntax } from './syntax.js';
import { UnknownVariable, mismatch, toBoolean, toJson, toText, type Value } from './values.js';

/** JUEL: text with `${…}` or `#{…}` in it. It is parsed once and interpreted, never run as code. */
export class Expression {
  private readonly parts: Syntax[];

  /** Throws `ExpressionError` if the syntax is wrong, or a function or method is not among those listed. */
  constructor(readonly source: string) {
    this.parts = parseTemplate(source);
  }

  /** Reads `${bean.method(a, b)}`, where the method is none of the listed ones and so must be a handler's. */
  static beanCall(source: string): { bean: string; method: string; args(scope: Scope): Json[] } | undefined {
    const [, bean, method = '', rest] = /^[$#]\{\s*(\w+)\.(\w+)\s*(\(.*\})$/s.exec(source) ?? [];
    if (!bean || bean === 'execution' || METHODS.has(method)) return undefined;
    let parts;
    try {
      parts = parseTemplate(`\${${bean}.get${rest ?? ''}`);
    } catch {
      return undefined;
    }
    const [call, more] = parts;
    if (more || call?.kind !== 'method' || call.of.kind !== 'variable') return undefined;
    if (call.args.length === 0 && propertyOf(method)) return undefined;
    return { bean, method, args: (scope) => call.args.map((argument) => toJson(evaluate(argument, scope))) };
  }

  /** Its text, if it is nothing but text. */
  get constant(): string | undefined {
    const [first, second] = this.parts;
    return !second && first?.kind === 'literal' && typeof first.value === 'string' ? first.value : undefined;
  }

  /** One `${…}` alone keeps its type. Anything more is joined as text. */
  evaluate(scope: Scope): Json {
    const values = this.parts.map((part) => evaluate(part, scope));
    return values.length === 1 ? toJson(values[0] ?? null) : values.map(toText).join('');
  }

  text(scope: Scope): string {
    return toText(this.evaluate(scope));
  }

  /** As a condition, which must be a boolean: nothing is guessed about which way money goes. */
  holds(scope: Scope): boolean {
    const value = this.evaluate(scope);
    if (typeof value !== 'boolean') throw mismatch(`${this.source} to be true or false`, value);
    return value;
  }
}

function evaluate(syntax: Syntax, scope: Scope): Value {
  const valueOf = (part: Syntax): Value => evaluate(part, scope);
  switch (syntax.kind) {
    case 'literal':
      return syntax.value;
    case 'variable': {
      const value = syntax.name === 'execution' ? scope.execution : scope.variable(syntax.name);
      if (value !== undefined) return value;
      if (syntax.name === 'authenticatedUserId') return scope.actor ?? null;
      throw new UnknownVariable(`There is no variable "${syntax.name}".`);
    }
    case 'member':
      return member(valueOf(syntax.of), valueOf(syntax.key));
    case 'function':
      return FUNCTIONS.get(syntax.name)?.(scope, ...syntax.args.map(valueOf)) ?? null;
    case 'method':
      return METHODS.get(syntax.name)?.(scope, valueOf(syntax.of), ...syntax.args.map(valueOf)) ?? null;
    case 'unary':
      return applyUnary(syntax.operator, valueOf(syntax.operand));
    case 'choice':
      return valueOf(toBoolean(valueOf(syntax.test)) ? syntax.yes : syntax.no);
    case 'binary': {
      const left = valueOf(syntax.left);
      if (syntax.operator === '&&') return toBoolean(left) && toBoolean(valueOf(syntax.right));
      if (syntax.operator === '||') return toBoolean(left) || toBoolean(valueOf(syntax.right));
      return STRICT[syntax.operator](left, valueOf(syntax.right));
    }
  }
}
