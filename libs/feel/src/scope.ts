import { FeelError, isContext, type Context, type Value } from './values.js';

const MAX_STEPS = 500_000;

/** The names that an expression sees, and what is left of the work that one evaluation may do. */
export class Scope {
  /** `now` is in epoch milliseconds. */
  static of(variable: (name: string) => Value | undefined, now: number): Scope {
    return new Scope(variable, now, { steps: MAX_STEPS });
  }

  private constructor(
    readonly variable: (name: string) => Value | undefined,
    readonly now: number,
    private readonly left: { steps: number },
  ) {}

  with(names: Context): Scope {
    const variable = (name: string) => (Object.hasOwn(names, name) ? names[name] : this.variable(name));
    return new Scope(variable, this.now, this.left);
  }

  spend(steps: number): void {
    this.left.steps -= steps;
    if (this.left.steps < 0) throw new FeelError(`A FEEL evaluation may take ${MAX_STEPS} steps.`);
  }

  /** Pays for one pass over a value, and returns the price. */
  weigh(value: Value): number {
    const own = typeof value === 'string' ? 1 + value.length / 100 : 1;
    this.spend(own);
    const parts = Array.isArray(value) ? value : isContext(value) ? Object.values(value) : [];
    return parts.reduce<number>((sum, part) => sum + this.weigh(part), own);
  }
}
