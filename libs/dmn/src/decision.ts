import type { Json, JsonObject } from '@countersign/bpmn';
import { Scope, toJson, type Context, type Value } from '@countersign/feel';

export interface Outcome {
  /** As the DMN standard has it: one output is a bare value, and several hits are a list. */
  value: Json;
  /** Each hit, by the names of its outputs, as Camunda and Flowable have it. */
  rows: JsonObject[];
  /** Whether the hit policy allows several. */
  multiple: boolean;
  /** The ids of the rules that matched. */
  rules: string[];
}

export interface Result {
  value: Value;
  rows?: Context[];
  multiple?: boolean;
  rules?: string[];
}

export type Logic = (scope: Scope) => Result;

/** A decision or a business knowledge model, with what it requires. */
export class Decision {
  readonly requires: Decision[] = [];

  constructor(
    readonly key: string,
    readonly name: string,
    /** What others call its result. */
    private readonly variable: string,
    private readonly logic: Logic,
    /** Reads the file's input data as their declared types, and checks them. */
    private readonly typed: (name: string, value: Value, scope: Scope) => Value,
  ) {}

  evaluate(variables: JsonObject, now = 0): Json {
    return this.decide(variables, now).value;
  }

  decide(variables: JsonObject, now: number): Outcome {
    const input = (name: string) =>
      Object.hasOwn(variables, name) ? this.typed(name, variables[name] ?? null, bare) : undefined;
    const bare = Scope.of(() => undefined, now);
    const scope = Scope.of(input, now);
    const {
      value,
      rows = [{ [this.variable]: value }],
      multiple = false,
      rules = [],
    } = this.run(scope, new Map());
    return { value: toJson(value, scope), rows: toJson(rows, scope) as JsonObject[], multiple, rules };
  }

  private run(scope: Scope, done: Map<Decision, Result>): Result {
    const known = done.get(this);
    if (known) return known;
    const names = this.requires.flatMap((required) => required.namesFor(required.run(scope, done)));
    try {
      const result = this.logic(scope.with(Object.fromEntries(names)));
      done.set(this, result);
      return result;
    } catch (cause) {
      throw new Error(`The decision "${this.key}" failed. ${(cause as Error).message}`, { cause });
    }
  }

  /** The standard names a required result after its decision. Camunda and Flowable name each output. */
  private namesFor({ value, rows = [] }: Result): [string, Value][] {
    const outputs = [...new Set(rows.flatMap((row) => Object.keys(row)))].map((name): [string, Value] => {
      const column = rows.map((row) => row[name] ?? null);
      return [name, column.length === 1 ? (column[0] ?? null) : column];
    });
    return [...outputs, [this.variable, value]];
  }
}
