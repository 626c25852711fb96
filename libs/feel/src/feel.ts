import { compile, compileTests, type Compiled, type Test } from './compile.js';
import { negate } from './operators.js';
import type { Scope } from './scope.js';
import { parse, part } from './syntax.js';
import type { Value } from './values.js';

/**
 * A FEEL expression, parsed once. The grammar, the dates and most functions are feelin's. Its evaluator is not used,
 * since that calculates in floating point and has no bound on its work.
 */
export class Feel {
  readonly evaluate: Compiled;

  /** Throws `FeelError` if the syntax is wrong. */
  constructor(source: string, names: string[] = []) {
    this.evaluate = compile(part(parse(source, 'expression', names), 0));
  }
}

/** Unary tests, such as `< 10, [20..30]`, as in the input entry of a decision table. */
export class FeelTests {
  private readonly tests: Test[];
  private readonly negated: boolean;

  constructor(source: string, names: string[] = []) {
    const { parts } = parse(source, 'tests', names);
    const list = parts.find(({ name }) => name === 'PositiveUnaryTests');
    this.tests = list ? compileTests(list.parts, true) : [() => true];
    this.negated = parts[0]?.name === 'not';
  }

  /** What cannot be told, as with `not(< 5)` of null, does not match. */
  matches(value: Value, scope: Scope): boolean {
    if (!this.negated) return this.position(value, scope) >= 0;
    return this.tests.every((test) => negate(test(value, scope)));
  }

  /** Which of the tests is the first that it passes, or -1. */
  position(value: Value, scope: Scope): number {
    return this.tests.findIndex((test) => test(value, scope));
  }
}
