import { sql, type Parameter, type Statement } from './statement.js';
import type { Transaction } from './transaction.js';

export type Write = readonly [statement: Statement<unknown> | string, parameters?: readonly Parameter[]];

type Merge = (calls: (readonly Parameter[])[]) => Write;

/** In the order of their definition, which is the order in which they run once merged. */
const MERGES = new Map<Write[0], Merge>();

/** A write of one row. `many` does the same for several: it gets an array for each parameter, with a list as JSON. */
export function rowWrite(one: string, many: string): Statement<never> {
  const [single, merged] = [sql(one), sql(many)];
  const scalar = (value: Parameter = null) => (Array.isArray(value) ? JSON.stringify(value) : value);
  MERGES.set(single, (calls) =>
    calls.length === 1
      ? [single, calls[0]]
      : [merged, calls[0]?.map((_, at) => calls.map((call) => scalar(call[at])) as Parameter)],
  );
  return single;
}

/** A write whose one parameter is a JSON list of rows, never empty. */
export function listWrite(text: string): Statement<never> {
  const statement = sql(text);
  MERGES.set(statement, (calls) => [
    statement,
    [`[${calls.map(([list]) => (list as string).slice(1, -1)).join()}]`],
  ]);
  return statement;
}

/**
 * Sends the writes of several units of work that touch no row in common, with one statement for all those of a kind.
 * A unit that has a write of any other kind is sent as it is.
 */
export function sendMerged(tx: Transaction, units: Write[][]): void {
  const calls = new Map<Write[0], (readonly Parameter[])[]>([...MERGES.keys()].map((kind) => [kind, []]));
  for (const unit of units) {
    const merges = units.length > 1 && unit.every(([statement]) => MERGES.has(statement));
    for (const [statement, parameters = []] of unit) {
      if (merges) calls.get(statement)?.push(parameters);
      else tx.send(statement, parameters);
    }
  }
  for (const [kind, merge] of MERGES) {
    const all = calls.get(kind) ?? [];
    if (all.length > 0) tx.send(...merge(all));
  }
}
