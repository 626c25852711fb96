import { sql, type Parameter, type Queryable } from './statement.js';

/** Adds a parameter to the statement that is being written, and gives its placeholder. */
export type Bind = (value: Parameter) => string;

/** Runs a statement that is written for the occasion. Prepare only those of which there are few shapes. */
export function queryWith<Row>(
  db: Queryable,
  write: (bind: Bind) => string,
  { prepared = false } = {},
): Promise<Row[]> {
  const parameters: Parameter[] = [];
  const text = write((value) => `$${parameters.push(value)}`);
  return db.query<Row>(prepared ? sql<Row>(text) : text, parameters);
}
