import { LIMITS } from '../limits.js';
import { FUNCTIONS, METHODS, propertyOf } from './library.js';
import { BINARY_LEVELS, UNARY, type BinaryOperator, type UnaryOperator } from './operators.js';
import { scan, type Lexeme } from './scan.js';
import { ExpressionError, numberLiteral, type Value } from './values.js';

export type Syntax =
  | { kind: 'literal'; value: Value }
  | { kind: 'variable'; name: string }
  | { kind: 'member'; of: Syntax; key: Syntax }
  | { kind: 'function'; name: string; args: Syntax[] }
  | { kind: 'method'; of: Syntax; name: string; args: Syntax[] }
  | { kind: 'unary'; operator: UnaryOperator; operand: Syntax }
  | { kind: 'binary'; operator: BinaryOperator; left: Syntax; right: Syntax }
  | { kind: 'choice'; test: Syntax; yes: Syntax; no: Syntax };

/** Splits text into its literal parts and its `${…}` or `#{…}` parts. */
export function parseTemplate(source: string): Syntax[] {
  if (source.length > LIMITS.expressionCharacters) {
    throw new ExpressionError(`An expression may have ${LIMITS.expressionCharacters} characters.`);
  }
  const parts: Syntax[] = [];
  const opening = /(\\?)([$#]\{)/g;
  let position = 0;
  let text = '';
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    text += source.slice(position, match.index);
    if (match[1]) {
      text += match[2] ?? '';
    } else {
      if (text) parts.push({ kind: 'literal', value: text });
      text = '';
      const { lexemes, end } = scan(source, opening.lastIndex);
      parts.push(new Parser(lexemes).whole());
      opening.lastIndex = end;
    }
    position = opening.lastIndex;
  }
  text += source.slice(position);
  if (text || parts.length === 0) parts.push({ kind: 'literal', value: text });
  return parts;
}

const CONSTANTS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

class Parser {
  private position = 0;
  private depth = 0;

  constructor(private readonly lexemes: Lexeme[]) {}

  whole(): Syntax {
    const syntax = this.choice();
    this.expect('}');
    return syntax;
  }

  private choice(): Syntax {
    return this.nested(() => {
      const test = this.binary(0);
      if (!this.accept('?')) return test;
      const yes = this.choice();
      this.expect(':');
      return { kind: 'choice', test, yes, no: this.choice() };
    });
  }

  private binary(level: number): Syntax {
    const operators = BINARY_LEVELS[level];
    if (!operators) return this.unary();
    let left = this.binary(level + 1);
    for (let operator; (operator = operators.find((symbol) => this.accept(symbol)));) {
      left = { kind: 'binary', operator, left, right: this.binary(level + 1) };
    }
    return left;
  }

  private unary(): Syntax {
    const operator = UNARY.find((symbol) => this.accept(symbol));
    return operator ? { kind: 'unary', operator, operand: this.nested(() => this.unary()) } : this.postfix();
  }

  private postfix(): Syntax {
    for (let of = this.primary(); ;) {
      if (this.accept('[')) {
        of = { kind: 'member', of, key: this.choice() };
        this.expect(']');
      } else if (this.accept('.')) {
        const { kind, text: name } = this.next();
        if (kind !== 'name') throw new ExpressionError(`Expected a name after ".", but found "${name}".`);
        const called = this.accept('(');
        const getter = propertyOf(name);
        const property = called ? getter && this.accept(')') && getter : name;
        of = property
          ? { kind: 'member', of, key: { kind: 'literal', value: property } }
          : { kind: 'method', of, name: listed(METHODS, name, 'method'), args: this.args() };
      } else {
        return of;
      }
    }
  }

  private primary(): Syntax {
    if (this.accept('(')) {
      const inner = this.choice();
      this.expect(')');
      return inner;
    }
    const { kind, text } = this.next();
    if (kind === 'symbol') throw new ExpressionError(`Expected a value, but found "${text}".`);
    if (kind === 'string') return { kind: 'literal', value: text };
    if (kind === 'number') return { kind: 'literal', value: numberLiteral(text) };
    const constant = CONSTANTS.get(text);
    if (constant !== undefined) return { kind: 'literal', value: constant };
    if (
      /^(variables|vars?)$/.test(text) &&
      this.lexemes[this.position + 2]?.text === '(' &&
      this.accept(':')
    ) {
      return this.variableFunction();
    }
    const isPrefix =
      /^(collection|date)$/.test(text) && this.lexemes[this.position + 2]?.text === '(' && this.accept(':');
    const name = isPrefix ? `${text}:${this.next().text}` : text;
    if (!this.accept('(')) return { kind: 'variable', name };
    return { kind: 'function', name: listed(FUNCTIONS, name, 'function'), args: this.args() };
  }

  /** Its first argument names a variable, with or without quotes. */
  private variableFunction(): Syntax {
    const name = listed(FUNCTIONS, `vars:${this.next().text}`, 'function');
    this.expect('(');
    const args = this.args();
    if (args[0]?.kind === 'variable') args[0] = { kind: 'literal', value: args[0].name };
    return { kind: 'function', name, args };
  }

  private args(): Syntax[] {
    const args: Syntax[] = [];
    if (this.accept(')')) return args;
    do args.push(this.choice());
    while (this.accept(','));
    this.expect(')');
    return args;
  }

  private nested(parse: () => Syntax): Syntax {
    if (++this.depth > LIMITS.expressionDepth) {
      throw new ExpressionError(`An expression may nest ${LIMITS.expressionDepth} deep.`);
    }
    const syntax = parse();
    this.depth--;
    return syntax;
  }

  private next(): Lexeme {
    return this.lexemes[this.position++] ?? { kind: 'symbol', text: '}' };
  }

  private accept(symbol: string): boolean {
    const lexeme = this.lexemes[this.position];
    if (lexeme?.kind !== 'symbol' || lexeme.text !== symbol) return false;
    this.position++;
    return true;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol))
      throw new ExpressionError(`Expected "${symbol}", but found "${this.next().text}".`);
  }
}

function listed(library: ReadonlyMap<string, unknown>, name: string, what: string): string {
  if (library.has(name)) return name;
  throw new ExpressionError(`There is no ${what} "${name}". These exist: ${[...library.keys()].join(', ')}.`);
}
