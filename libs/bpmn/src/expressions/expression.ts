import type { Json } from '../json.js';
import { FUNCTIONS, METHODS, member, type Scope } from './library.js';
import { STRICT, applyUnary } from './operators.js';
import { parseTemplate, type Syntax } from './syntax.js';
import { ExpressionError, mismatch, toBoolean, toJson, toText, type Value } from './values.js';

/** JUEL: text with `${…}` or `#{…}` in it. It is parsed once and interpreted, never run as code. */
export class Expression {
  private readonly parts: Syntax[];

  /** Throws `ExpressionError` if the syntax is wrong, or a function or method is not among those listed. */
  constructor(readonly source: string) {
    this.parts = parseTemplate(source);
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
      if (value === undefined) throw new ExpressionError(`There is no variable "${syntax.name}".`);
      return value;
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
