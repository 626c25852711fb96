import { createHash } from 'node:crypto';

type Scalar = string | number | bigint | boolean | Date | Buffer | null;

/** Only what `pg` can always encode: a pipelined COMMIT must not overtake a write that was never sent. */
export type Parameter = Scalar | readonly Scalar[];

export interface Statement<Row> {
  readonly name: string;
  readonly text: string;
  /** Never set: it carries the row's type. */
  readonly row?: Row;
}

export interface Queryable {
  /** Plain text is planned on each call, which suits a query whose best plan depends on its values. */
  query<Row>(statement: Statement<Row> | string, parameters?: readonly Parameter[]): Promise<Row[]>;
}

/** A statement that each connection prepares once. `bigint` and `numeric` columns arrive as strings. */
export function sql<Row = never>(text: string): Statement<Row> {
  return { name: createHash('sha256').update(text).digest('base64url').slice(0, 22), text };
}
